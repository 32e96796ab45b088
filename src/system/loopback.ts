import { once } from 'node:events'
import type { AddressInfo, Server } from 'node:net'
import { errorCodeOf, UserError } from '../core/errors.ts'

/** Listens on this machine only, on any free port if given 0. Returns `127.0.0.1:PORT`. */
export async function listenOnLoopback(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
  } catch (error) {
    throw new UserError(
      `Port ${port} cannot be used (${errorCodeOf(error)}). Choose another with --port.`,
    )
  }
  return `127.0.0.1:${(server.address() as AddressInfo).port}`
}
