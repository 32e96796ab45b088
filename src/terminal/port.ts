import { InvalidArgumentError, Option } from 'commander'

export function portOption(): Option {
  return new Option('--port <n>', 'the port on 127.0.0.1')
    .default(0, 'any free one')
    .argParser(readPort)
}

function readPort(value: string): number {
  if (/^\d{1,5}$/.test(value) && Number(value) < 65_536) return Number(value)
  throw new InvalidArgumentError('It must be a port number.')
}
