import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { writeAtomically } from '../system/files.ts'
import { accept, acceptanceFinder } from './acceptance.ts'
import { openFolder, readBounded } from './disk.ts'
import { checkDrift } from './drift.ts'
import type { Finding } from './finding.ts'
import type { Checking, Folder } from './folder.ts'
import { formatPins, NOTHING_PINNED, type PinFile, pinsOf, readPins } from './pins.ts'
import { survey } from './survey.ts'

const PIN_FILE = 'belay-pins.json'
const SHARED_FILE = 0o644

export interface CheckOptions {
  /** The pin file, if it is not the folder's own. */
  pins?: string
  /** Whether to write it from the present state first. */
  pin?: boolean
  /** With `pin`: the rules whose present findings a maintainer has reviewed, and why they may stay. */
  accept?: string[]
  reason?: string
}

export function pinFileOf(directory: string, options: CheckOptions): string {
  return options.pins ?? join(directory, PIN_FILE)
}

/**
 * All that is wrong with a plugin or a marketplace, by file and line, including what the pin file
 * accepts. Nothing in it is run.
 */
export function checkPackage(directory: string, options: CheckOptions = {}): Finding[] {
  const { accept: rules = [], reason = '' } = options
  if ((rules.length > 0 || reason) && !(options.pin && rules.length > 0 && reason.trim())) {
    throw new UserError('To accept findings, give all of --pin, --accept RULE and --reason TEXT.')
  }
  const { folder, findings: unlisted } = openFolder(directory)
  const [surfaces, broken] = finish(survey(folder))
  const [saved, faults] = finish(loadPins(folder, options))
  const pins = options.pin ? pinsOf(surfaces) : saved.pins
  const found = [...unlisted, ...broken, ...checkDrift(surfaces, pins)]
  const findings = sorted(options.pin ? found : [...found, ...faults])
  const acceptances = [...saved.accepted, ...accept(folder, findings, rules, reason)]
  const acceptanceOf = acceptanceFinder(folder, acceptances)

  if (options.pin) {
    const file = pinFileOf(directory, options)
    const [fault] = faults
    // Writing over it would lose another file's content, or the maintainers' reasons.
    if (fault && (options.pins !== undefined || mayHoldReasons(folder))) {
      const remedy = 'Correct it, remove it, or name another.'
      throw new UserError(`${file} is no pin file. ${fault.message} ${remedy}`)
    }
    const accepted = [...new Set(findings.flatMap((each) => acceptanceOf(each) ?? []))]
    writeAtomically(file, formatPins({ pins, accepted }), SHARED_FILE)
  }
  return findings.map((each) => ({ ...each, accepted: acceptanceOf(each)?.reason }))
}

function finish<Result>(checking: Checking<Result>): [Result, Finding[]] {
  const findings: Finding[] = []
  let step = checking.next()
  for (; !step.done; step = checking.next()) findings.push(step.value)
  return [step.value, findings]
}

function sorted(findings: Finding[]): Finding[] {
  const distinct = new Map(findings.map((each) => [JSON.stringify(each), each]))
  return [...distinct.values()].sort(
    (one, other) => one.file.localeCompare(other.file, 'en') || (one.line ?? 0) - (other.line ?? 0),
  )
}

function mayHoldReasons(folder: Folder): boolean {
  const bytes = folder.read(PIN_FILE)
  return bytes instanceof Uint8Array && Buffer.from(bytes).includes('"accepted"')
}

function* loadPins(folder: Folder, { pins }: CheckOptions): Checking<PinFile> {
  if (pins === undefined) {
    return folder.files.has(PIN_FILE) ? yield* readPins(folder, PIN_FILE) : NOTHING_PINNED
  }
  const read = (file: string): Uint8Array | Finding => readBounded(file, file)
  return existsSync(pins) ? yield* readPins({ read }, pins) : NOTHING_PINNED
}
