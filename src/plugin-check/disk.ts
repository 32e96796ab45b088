import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, posix } from 'node:path'
import { errorCodeOf, UserError } from '../core/errors.ts'
import { count } from '../core/text.ts'
import { isWithin } from '../system/paths.ts'
import { type Finding, finding, quoted } from './finding.ts'
import type { Folder } from './folder.ts'

const MOST_ENTRIES = 50_000
const MOST_FILE_BYTES = 1024 * 1024
const MOST_TOTAL_BYTES = 64 * MOST_FILE_BYTES

/** Lists a folder. Links that stay inside are followed, as a host would; others are findings. */
export function openFolder(directory: string): { folder: Folder; findings: Finding[] } {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${directory} is not a folder. Give a plugin's or a marketplace's folder.`)
  }
  const top = realpathSync(directory)
  const files = new Map<string, { isExecutable: boolean }>()
  const folders = new Set<string>()
  const findings: Finding[] = []

  function visit(file: string, ancestors: readonly string[]): Finding | undefined {
    const path = join(top, file)
    if (lstatSync(path).isSymbolicLink() && leaves(top, path)) {
      return finding('link-escape', { file }, `It links to ${quoted(readlinkSync(path))}.`)
    }
    const stats = statSync(path)
    if (stats.isFile()) {
      files.set(file, { isExecutable: (stats.mode & 0o111) !== 0 })
      return undefined
    }
    if (!stats.isDirectory()) return finding('unreadable', { file }, 'It is not a regular file.')
    const real = realpathSync(path)
    if (ancestors.includes(real)) return finding('unreadable', { file }, 'It links in a circle.')
    folders.add(file)
    const lineage = [...ancestors, real]
    for (const name of readdirSync(path).sort()) {
      if (name !== '.git') queue.push([posix.join(file, name), lineage])
    }
    return undefined
  }

  const queue: [file: string, ancestors: string[]][] = [['.', []]]
  for (const [file, ancestors] of queue) {
    if (queue.length > MOST_ENTRIES) {
      const limit = count(MOST_ENTRIES, 'entry', 'entries')
      throw new UserError(`${directory} holds more than ${limit}. Check a clean checkout of it.`)
    }
    const fault = attempt(file, () => visit(file, ancestors))
    if (fault) findings.push(fault)
  }
  return { folder: { files, folders, read: readerOf(top) }, findings }
}

/** An absolute link counts, since it leads elsewhere once the package is copied. */
function leaves(top: string, link: string): boolean {
  const target = readlinkSync(link)
  if (isAbsolute(target)) return true
  const named = join(realpathSync(join(link, '..')), target)
  return !isWithin(named, top) || !isWithin(realpathSync.native(link), top)
}

/** Reads each file once, so that the bytes which are judged are those which are hashed. */
function readerOf(top: string): Folder['read'] {
  const contents = new Map<string, Uint8Array | Finding>()
  let room = MOST_TOTAL_BYTES
  return (file) => {
    const content = contents.get(file) ?? readBounded(join(top, file), file)
    if (!contents.has(file) && content instanceof Uint8Array) room -= content.length
    if (room < 0) {
      throw new UserError(`${top} holds over 64 MiB to read. Check its plugins one at a time.`)
    }
    contents.set(file, content)
    return content
  }
}

/** The bytes at `path`, or a finding about it under the name `file`. */
export function readBounded(path: string, file: string): Uint8Array | Finding {
  return attempt(file, () => {
    const stats = statSync(path)
    if (!stats.isFile()) return finding('unreadable', { file }, 'It is not a regular file.')
    if (stats.size > MOST_FILE_BYTES) return finding('too-large', { file }, 'It is over 1 MiB.')
    return readFileSync(path)
  })
}

function attempt<Result>(file: string, action: () => Result): Result | Finding {
  try {
    return action()
  } catch (error) {
    if (errorCodeOf(error) === undefined) throw error
    return finding('unreadable', { file }, `It cannot be read (${errorCodeOf(error)}).`)
  }
}
