import { InvalidArgumentError, Option } from 'commander'

export interface ListOptions {
  json?: boolean
  limit: number
}

/** `--limit N`, for a command that prints a list. */
export function limitOption(fallback: number): Option {
  return new Option('--limit <n>', 'print at most this many').default(fallback).argParser(readLimit)
}

function readLimit(value: string): number {
  const limit = Number(value)
  if (/^\d+$/.test(value) && limit > 0 && Number.isSafeInteger(limit)) return limit
  throw new InvalidArgumentError('It must be a whole number, 1 or more.')
}
