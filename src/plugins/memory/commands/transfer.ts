import { createReadStream, createWriteStream, renameSync, rmSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { errorCodeOf, messageOf, UserError } from '../../../core/errors.ts'
import { fields } from '../../../core/json.ts'
import { count, oneLine } from '../../../core/text.ts'
import { PRIVATE_FILE } from '../../../system/files.ts'
import { canonical } from '../../../system/project.ts'
import { pretty, print, warn } from '../../../terminal/output.ts'
import { withProgress } from '../../../terminal/progress.ts'
import { prettyCurrentProject } from '../../../terminal/project.ts'
import { exportLines } from '../transfer/export.ts'
import { importLines, type Named } from '../transfer/import.ts'
import { withMemories } from './with-memories.ts'

const CAUSES = new Map<unknown, string>([
  ['ENOENT', 'there is no such file or folder'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
])

export function importFrom(file: string): Promise<void> {
  return withMemories(async (memories) => {
    const { added, known, differing, forgotten, unrecognised } = await withProgress((show) => {
      show('Checking')
      const source = file === '-' ? process.stdin : createReadStream(file)
      return importLines(memories, source, (share) => show('Importing', share))
    }).catch((error) => blame(error, `${file} cannot be read`))

    print(`Imported ${count(added, 'memory', 'memories')} into ${prettyCurrentProject()}.`)
    if (known > 0) print(`${count(known, 'was', 'were')} there already.`)
    warnOf(differing, (ids) => `Skipped ${ids} already stored with other text, which stays`)
    warnOf(forgotten, (ids) => `Skipped ${ids} forgotten earlier`)
    warnOf(
      unrecognised,
      (ids) =>
        `The "kind" or "severity" of ${ids} is not one of Belay's. It is kept for export, and ` +
        'the default (note, medium) applies',
    )
  })
}

export function exportTo(file = '-'): Promise<void> {
  return withMemories(async (memories) => {
    if (file === '-') return await pipeline(exportLines(memories), process.stdout, { end: false })
    const written = await replaceFile(canonical(resolve(file)), exportLines(memories)).catch(
      (error) => blame(error, `${file} cannot be written`),
    )
    print(`Exported ${count(written, 'memory', 'memories')} to ${pretty(file)}.`)
  })
}

/** In one step, so that an export that fails does not cost the one before it. */
async function replaceFile(path: string, lines: Iterable<string>): Promise<number> {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new UserError(`${path} is not a file. Name one, or name none to write to stdout.`)
  }
  let written = 0
  function* counted(): Generator<string> {
    for (const line of lines) {
      written++
      yield line
    }
  }
  const draft = `${path}.${process.pid}.tmp`
  try {
    await pipeline(counted(), createWriteStream(draft, { flags: 'wx', mode: PRIVATE_FILE }))
    renameSync(draft, path)
    return written
  } finally {
    rmSync(draft, { force: true })
  }
}

function blame(error: unknown, what: string): never {
  if (!fields(error).syscall) throw error
  throw new UserError(`${what}: ${CAUSES.get(errorCodeOf(error)) ?? messageOf(error)}.`)
}

function warnOf({ total, names }: Named, describe: (ids: string) => string): void {
  if (total === 0) return
  const ids = [...names.map(oneLine), ...(total > names.length ? ['…'] : [])]
  warn(`${describe(count(total, 'id'))}: ${ids.join(', ')}`)
}
