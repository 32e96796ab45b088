import { spawn } from 'node:child_process'
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { baseEnvironment } from '../../config/installation.ts'
import { makePrivateDirectory, PRIVATE_FILE } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import { isAlive } from '../../system/presence.ts'
import { serverFiles, serverPid } from './address.ts'
import { isHeldElsewhere } from './lock.ts'

const LONGEST_START_MS = 10_000

/**
 * Node sizes its heap for the whole machine, and the server would keep 80 MB of garbage all day.
 * An event that needs more than this ends the server, and is answered one-shot.
 */
const SMALL_HEAP = ['--max-semi-space-size=1', '--max-old-space-size=512', '--v8-pool-size=1']

/** Starts the server in the background, with none of the host's streams or variables. */
export function startServer(home: Home): void {
  if (!existsSync(home.launcher)) return
  try {
    if (isHeldElsewhere(home)) return
    announceStart(home)
    const flags = SMALL_HEAP.filter((flag) => process.allowedNodeEnvironmentFlags.has(flag))
    spawn(process.execPath, [...flags, builtFile('server.cjs'), home.root], {
      cwd: home.run,
      env: baseEnvironment(home),
      stdio: 'ignore',
      detached: true,
    })
  } catch {
    // Another event is starting it, or the disk is read-only. Either way it is only a cache.
  }
}

export function seemsToRun(home: Home): boolean {
  const pid = existsSync(serverFiles(home).socket) && serverPid(home)
  return Boolean(pid && isAlive(pid))
}

/** Throws if a start is under way, so that fifty first events do not start fifty servers. */
function announceStart(home: Home): void {
  const { starting } = serverFiles(home)
  makePrivateDirectory(home.run)
  const since = statSync(starting, { throwIfNoEntry: false })?.mtimeMs
  if (since && Math.abs(Date.now() - since) > LONGEST_START_MS) rmSync(starting)
  writeFileSync(starting, '', { flag: 'wx', mode: PRIVATE_FILE })
}
