import { join } from 'node:path'

/** A file of the build, whose bundles all sit in one folder. */
export function builtFile(name: string): string {
  return join(__dirname, name)
}
