import { join } from 'node:path'

/** A file of the build. Every bundle is CommonJS and sits in the same folder. */
export function builtFile(name: string): string {
  return join(__dirname, name)
}

/** Flags for a Node that stays resident: its young generation would otherwise grow to 48 MB. */
export const SMALL_HEAP = ['--max-semi-space-size=2']
