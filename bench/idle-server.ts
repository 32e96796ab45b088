// The least that a hook through the relay can cost: a server that answers without doing anything.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { SILENCE } from '../src/core/host.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { SOCKET } from '../src/runtime/server/address.ts'
import { frameReply } from '../src/runtime/server/framing.ts'
import { makePrivateDirectory } from '../src/system/files.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { inSandbox } from './setup.ts'

const SERVER = `
  const answer = (socket) => socket.resume().on('end', () => socket.end(${JSON.stringify(frameReply(SILENCE))}))
  require('node:net')
    .createServer({ allowHalfOpen: true }, answer)
    .listen(${JSON.stringify(SOCKET)}, () => console.log('listening'))`

/** Runs `work` with a sandbox of its own, in which that server stands in for Belay's. */
export function withIdleServer(work: (box: Sandbox) => Promise<void>): Promise<void> {
  return inSandbox([claudeCode], async (box) => {
    await box.belay(['server', 'stop'])
    const cwd = join(box.belayHome, 'run')
    makePrivateDirectory(cwd)
    const server = spawn(process.execPath, ['-e', SERVER], { cwd, env: box.env })
    try {
      await once(server.stdout, 'data')
      await work(box)
    } finally {
      server.kill()
    }
  })
}
