// The extension that pi loads from a built plugin.
import { name, packagedTransport, server } from '../../in-process/packaged.ts'
import type { Pi } from './api.ts'
import { listen } from './listen.ts'

export default function plugin(pi: Pi): void {
  listen(pi, packagedTransport('pi'))
  // By default the model could reach the tools only from a script.
  if (server) pi.registerMcpServer(name, { ...server, exposure: 'direct' })
}
