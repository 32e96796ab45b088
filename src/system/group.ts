import type * as childProcess from 'node:child_process'
import type { ChildProcess, SpawnOptions } from 'node:child_process'
import { createRequire } from 'node:module'
import type { Writable } from 'node:stream'

type Stream = 'pipe' | 'ignore' | 'ipc' | number | undefined

/**
 * Waits on a pipe from Belay and kills the group when it closes. This works when Belay is killed
 * outright and the child is stuck in a loop, which nothing inside either of them could handle.
 */
const WATCHDOG = '{ read -r _ <&5 || kill -9 0; } >/dev/null 2>&1 3>&- & exec "$@" 5>&-'

const isWindows = process.platform === 'win32'

let restoreUmask = ''

/** Makes this process's new files private. A hook's, such as a file it formats, stay as they were. */
export function usePrivateUmask(): void {
  restoreUmask = `umask ${process.umask(0o077).toString(8)}; `
}

/** Starts a program in a process group of its own, which cannot outlive this process. */
export function spawnGroup(
  [program, ...args]: readonly [string, ...string[]],
  streams: [Stream, Stream, Stream, Stream, Stream],
  options: Pick<SpawnOptions, 'cwd' | 'env' | 'serialization'>,
): ChildProcess {
  // It takes a millisecond to load, which a user with no hooks should not pay at each event.
  const { spawn }: typeof childProcess = createRequire(__filename)('node:child_process')
  if (isWindows) return spawn(program, args, { ...options, stdio: streams, windowsHide: true })
  return spawn('/bin/sh', ['-c', restoreUmask + WATCHDOG, 'belay', program, ...args], {
    ...options,
    stdio: [...streams, 'pipe'],
    detached: true,
  })
}

/** Lets what is left of the group live on, by giving the watchdog a line to read. */
export function releaseGroup(child: ChildProcess): void {
  const watchdog = child.stdio.at(5) as Writable | undefined
  watchdog?.on('error', () => undefined).end('\n')
}

export function killGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(isWindows ? child.pid : -child.pid, 'SIGKILL')
  } catch {
    // It has gone already.
  }
}
