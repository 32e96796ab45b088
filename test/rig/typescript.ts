import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

const LOADER = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href

/** The command that runs a TypeScript file from any folder. */
export function typescriptCommand(file: string): string[] {
  return [process.execPath, '--import', LOADER, file]
}
