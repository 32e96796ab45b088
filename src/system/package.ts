import { join } from 'node:path'

/** A file of the build, whose bundles all sit in one folder. */
export function builtFile(name: string): string {
  return join(__dirname, name)
}

/**
 * The `belay` command's file, by the path that it was started with. Under pnpm that path leads
 * through a link that follows upgrades, while the real one names one version for ever.
 */
export function commandFile(): string {
  const [, startedAs] = process.argv
  return startedAs?.endsWith('belay.cjs') ? startedAs : builtFile('belay.cjs')
}
