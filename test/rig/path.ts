import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const PATH = [dirname(process.execPath), '/usr/bin', '/bin', '/usr/sbin', '/sbin'].join(':')

/** For a client that does not run on Node 20. `.ci/run` installs the Node that this names. */
export function pathWithNode24(): string {
  const node = process.env.NODE_24 || join(import.meta.dirname, '../../.cache/node-24/bin/node')
  if (!existsSync(node)) throw new Error(`${node} is missing. Set NODE_24 to a Node 24 binary.`)
  return `${dirname(node)}:${PATH}`
}
