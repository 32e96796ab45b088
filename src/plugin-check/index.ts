import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { writeAtomically } from '../system/files.ts'
import { openFolder, readBounded } from './disk.ts'
import { checkDrift } from './drift.ts'
import type { Finding } from './finding.ts'
import type { Checking, Folder } from './folder.ts'
import { formatPins, type Pins, pinsOf, readPins } from './pins.ts'
import { survey } from './survey.ts'

const PIN_FILE = 'belay-pins.json'
const SHARED_FILE = 0o644

export interface CheckOptions {
  /** The pin file, if it is not the folder's own. */
  pins?: string
  /** Whether to write it from the present state first. */
  pin?: boolean
}

export function pinFileOf(directory: string, options: CheckOptions): string {
  return options.pins ?? join(directory, PIN_FILE)
}

/** All that is wrong with a plugin or a marketplace, by file and line. Nothing in it is run. */
export function checkPackage(directory: string, options: CheckOptions = {}): Finding[] {
  const distinct = new Map<string, Finding>()
  for (const each of check(directory, options)) distinct.set(JSON.stringify(each), each)
  return [...distinct.values()].sort(
    (one, other) => one.file.localeCompare(other.file, 'en') || (one.line ?? 0) - (other.line ?? 0),
  )
}

function* check(directory: string, options: CheckOptions): Checking {
  const { folder, findings } = openFolder(directory)
  yield* findings
  const surfaces = yield* survey(folder)
  if (!options.pin) return yield* checkDrift(surfaces, yield* loadPins(folder, options))

  const [fault] = options.pins === undefined ? [] : loadPins(folder, options)
  if (fault) throw new UserError(`${fault.file} is no pin file. Remove it, or name another.`)
  const pins = pinsOf(surfaces)
  writeAtomically(pinFileOf(directory, options), formatPins(pins), SHARED_FILE)
  yield* checkDrift(surfaces, pins)
}

function* loadPins(folder: Folder, { pins }: CheckOptions): Checking<Pins> {
  if (pins === undefined) {
    return folder.files.has(PIN_FILE) ? yield* readPins(folder, PIN_FILE) : new Map()
  }
  const read = (file: string): Uint8Array | Finding => readBounded(file, file)
  return existsSync(pins) ? yield* readPins({ read }, pins) : new Map()
}
