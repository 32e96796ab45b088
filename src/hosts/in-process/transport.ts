import { execFile, spawnSync } from 'node:child_process'
import type { HostAnswer } from '../../core/host.ts'
import type { ClientConfig } from './contract.ts'

/** Runs the registered command. Whatever goes wrong, the answer is to do nothing. */
export interface Transport {
  send(native: string, payload: object): Promise<HostAnswer>
  /** Holds up the whole host until Belay has answered. */
  sendBlocking(native: string, payload: object): HostAnswer
}

export function transportFor({ shell, commands, timeoutSeconds }: ClientConfig): Transport {
  const options = {
    encoding: 'utf8',
    timeout: timeoutSeconds * 1000,
    // An answer may hold a tool's whole output, and one that is cut short counts as none.
    maxBuffer: Infinity,
    windowsHide: true,
  } as const
  const argumentsFor = (native: string): string[] => [...shell.flags, commands[native] ?? '']
  return {
    send: (native, payload) =>
      new Promise<string>((resolve) => {
        const input = JSON.stringify(payload)
        const child = execFile(shell.program, argumentsFor(native), options, (_, stdout) =>
          resolve(stdout),
        )
        // The command reads nothing once Belay is switched off or removed.
        child.stdin?.on('error', () => undefined).end(input)
      }).then(parseAnswer, () => ({})),
    sendBlocking(native, payload) {
      const input = JSON.stringify(payload)
      const { stdout } = spawnSync(shell.program, argumentsFor(native), { ...options, input })
      return parseAnswer(stdout)
    },
  }
}

function parseAnswer(stdout: string): HostAnswer {
  try {
    return { ...JSON.parse(stdout) }
  } catch {
    return {}
  }
}
