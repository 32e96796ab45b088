import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { UserError } from '../core/errors.ts'
import { readText, tryStat } from '../system/files.ts'
import { isWithin } from '../system/paths.ts'
import { canonical } from '../system/project.ts'

/** By path from the repository's root, with `/` between its parts. */
export type Files = Map<string, string | Buffer>

/** Lists what a build wrote, which is all that the next may replace or remove. */
const LISTING = '.belay-build'

/** Hidden files, such as `.env` and `.git`, are not published. */
export function readFolder(folder: string): Files {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => !/(?:^|\/)\./.test(path) && tryStat(join(folder, path))?.isFile())
  return new Map(paths.sort().map((path) => [path, readFileSync(join(folder, path))]))
}

export function placedIn(folder: string, files: Files): Files {
  return new Map([...files].map(([path, content]) => [`${folder}/${path}`, content]))
}

/** Replaces the last build in a folder. Anything else there, such as `.git` or a README, stays. */
export function writeOutput(folder: string, files: Files): void {
  if (tryStat(folder)?.isDirectory() === false) {
    throw new UserError(`${folder} is a file. Give --out a folder.`)
  }
  const earlier = readText(join(folder, LISTING))?.split(/\r?\n/).filter(Boolean) ?? []
  const paths = [...files.keys()].sort()
  for (const path of [...earlier, ...paths]) {
    const target = resolve(folder, path)
    const isTaken = !earlier.includes(path) && lstatSync(target, { throwIfNoEntry: false })
    if (isTaken || !isWithin(canonical(target), canonical(folder))) {
      throw new UserError(
        `${target} is not from an earlier build, so nothing was written. ` +
          'Move it away, or give --out a folder of its own.',
      )
    }
  }

  for (const path of earlier) rmSync(resolve(folder, path), { force: true })
  // The listing comes first, so that a build that is cut short can be run again.
  for (const [path, content] of [[LISTING, `${paths.join('\n')}\n`] as const, ...files]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}
