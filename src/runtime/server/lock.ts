import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../core/errors.ts'
import { type Lock, tryLock } from '../../store/file-lock.ts'
import type { Home } from '../../system/home.ts'
import { isForeign, probe, serverFiles, serverPid } from './address.ts'

const PAUSE_MS = 20

async function waitForLock(home: Home, ms: number): Promise<Lock | undefined> {
  const deadline = Date.now() + ms
  for (;;) {
    const lock = tryLock(serverFiles(home).lock)
    if (lock || Date.now() > deadline) return lock
    await sleep(PAUSE_MS)
  }
}

/**
 * The right to be this home's server. It is taken from a hung one, but never from one that works
 * or that runs on another file system.
 */
export async function claim(home: Home): Promise<Lock | undefined> {
  const free = tryLock(serverFiles(home).lock)
  if (free || isForeign(home)) return free
  const holder = serverPid(home)
  const state = await probe(home)
  if (state === 'answers') return undefined
  if (state === 'silent') kill(home, holder)
  return await waitForLock(home, 3000)
}

/** Whether a server on another file system has this home, so that none can start on this one. */
export function isHeldElsewhere(home: Home): boolean {
  if (!isForeign(home)) return false
  const free = tryLock(serverFiles(home).lock)
  free?.close()
  return !free
}

/** Asks the server to leave by taking its socket away. Returns whether there was one. */
export async function stopServer(home: Home): Promise<boolean> {
  if (!existsSync(home.run)) return false
  const files = serverFiles(home)
  // One that has just been started would otherwise turn up a moment after this returns.
  for (let waited = 0; existsSync(files.starting) && waited < 3000; waited += PAUSE_MS) {
    await sleep(PAUSE_MS)
  }
  const free = tryLock(serverFiles(home).lock)
  rmSync(files.starting, { force: true })
  rmSync(files.socket, { force: true })
  let lock = free ?? (await waitForLock(home, 3000))
  if (!lock && !isForeign(home)) kill(home, serverPid(home))
  lock ??= await waitForLock(home, 1000)
  if (!lock) {
    const pid = serverPid(home) ?? 'unknown'
    throw new UserError(`The server (pid ${pid}) did not stop. End that process, then try again.`)
  }
  lock.close()
  return !free
}

/** Only after checking: a pid in a file may be another program's by now, or in another container. */
function kill(home: Home, pid: number | undefined): void {
  const asciiOf = (text: string): string => text.replace(/[^\w/.-]/g, '')
  try {
    if (pid && asciiOf(commandLineOf(pid)).endsWith(asciiOf(`server.cjs ${home.root}`))) {
      process.kill(pid, 'SIGKILL')
    }
  } catch {
    // It has gone already.
  }
}

/** A slim Linux container has no `ps`. */
function commandLineOf(pid: number): string {
  if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8')
  return execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' })
}
