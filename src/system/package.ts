import { join } from 'node:path'

/** A file of the build. Every bundle is CommonJS and sits in the same folder. */
export function builtFile(name: string): string {
  return join(__dirname, name)
}
