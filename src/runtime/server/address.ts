import { connect } from 'node:net'
import { join } from 'node:path'
import { fileSystemId } from '../../system/file-system.ts'
import { readText } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'

/** Always used from inside its folder, since a socket's path may be about 100 bytes at most. */
export const SOCKET = 'server.sock'

type ServerFiles = Record<'socket' | 'pid' | 'fileSystem' | 'lock' | 'starting', string>

export function serverFiles({ run }: Home): ServerFiles {
  return {
    socket: join(run, SOCKET),
    pid: join(run, 'server.pid'),
    fileSystem: join(run, 'server.fs'),
    lock: join(run, 'server.lock'),
    starting: join(run, 'starting'),
  }
}

export function serverPid(home: Home): number | undefined {
  return Number(readText(serverFiles(home).pid)) || undefined
}

/** Whether the latest server saw other files than this process, as from a container. */
export function isForeign(home: Home): boolean {
  const fileSystem = readText(serverFiles(home).fileSystem)
  return fileSystem !== undefined && fileSystem !== fileSystemId()
}

/** Connects and says nothing, to which a working server hangs up. Changes the working folder. */
export function probe(home: Home, patienceMs = 2000): Promise<'answers' | 'silent' | 'absent'> {
  return new Promise((resolve) => {
    try {
      process.chdir(home.run)
    } catch {
      return resolve('absent')
    }
    const socket = connect(SOCKET).end().resume()
    socket.on('end', () => resolve('answers'))
    socket.on('error', ({ code }: NodeJS.ErrnoException) => {
      resolve(code === 'EAGAIN' ? 'silent' : 'absent')
    })
    setTimeout(() => {
      resolve('silent')
      socket.destroy()
    }, patienceMs).unref()
  })
}
