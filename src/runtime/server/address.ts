import { connect } from 'node:net'
import { join } from 'node:path'
import { readText } from '../../system/files.ts'
import type { Home } from '../../system/home.ts'

/** Always used from inside its folder, since a socket's path may be about 100 bytes at most. */
export const SOCKET = 'server.sock'

export function serverFiles({ run }: Home): Record<'socket' | 'pid' | 'lock' | 'starting', string> {
  return {
    socket: join(run, SOCKET),
    pid: join(run, 'server.pid'),
    lock: join(run, 'server.lock'),
    starting: join(run, 'starting'),
  }
}

export function serverPid(home: Home): number | undefined {
  return Number(readText(serverFiles(home).pid)) || undefined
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
