import { UserError } from '../core/errors.ts'
import { sha256 } from '../trust/tree.ts'
import { type JsonNode, member, stringOf } from './document.ts'
import { type Finding, finding, quoted, type RuleId } from './finding.ts'
import type { Checking, Folder } from './folder.ts'

/** A maintainer's review of what one rule finds in one file. */
export interface Acceptance {
  file: string
  rule: RuleId
  /** The file as it was reviewed. Absent for a rule that is not about its content. */
  sha256?: string
  reason: string
}

/** Each rule that may be accepted, and whether an edit to the file calls for a new review. */
const ACCEPTABLE = new Map<RuleId, boolean>([
  ['default-hook-file', false],
  ['wrong-manifest', false],
  ['executable', false],
  ['inline-hooks', true],
  ['marketplace-hooks', true],
  ['background-command', true],
  ['handler-type', true],
  ['extra-field', true],
  ['timeout', true],
  ['command', true],
  ['network-tool', true],
  ['interpreter', true],
  ['version-mismatch', true],
  ['path-escape', true],
  ['missing-file', true],
])

function acceptableRule(name: string | undefined): RuleId | undefined {
  return [...ACCEPTABLE.keys()].find((rule) => rule === name)
}

/** New acceptances for all that these rules find now. */
export function accept(
  folder: Folder,
  findings: Finding[],
  rules: string[],
  reason: string,
): Acceptance[] {
  for (const rule of rules) {
    if (!acceptableRule(rule)) {
      const choice = [...ACCEPTABLE.keys()].join(', ')
      throw new UserError(`${quoted(rule)} cannot be accepted. These rules can: ${choice}.`)
    }
    if (!findings.some((each) => each.rule === rule)) {
      throw new UserError(`The rule ${rule} finds nothing here. Leave it out.`)
    }
  }
  const chosen = findings.filter(({ rule }) => rules.includes(rule))
  const distinct = new Map(chosen.map((each) => [keyOf(each), each]))
  return [...distinct.values()].map((each) => ({ ...subjectOf(folder, each), reason }))
}

/** Makes a function that finds a finding's acceptance. Of two for one finding, the later counts. */
export function acceptanceFinder(
  folder: Folder,
  acceptances: Acceptance[],
): (found: Finding) => Acceptance | undefined {
  const current = acceptances.filter(
    (each) => folder.files.has(each.file) && each.sha256 === subjectOf(folder, each).sha256,
  )
  const byKey = new Map(current.map((each) => [keyOf(each), each]))
  return (found) => byKey.get(keyOf(found))
}

function keyOf({ file, rule }: Acceptance | Finding): string {
  return `${rule} ${file}`
}

function subjectOf(
  folder: Folder,
  { file, rule }: Acceptance | Finding,
): Omit<Acceptance, 'reason'> {
  const bytes = ACCEPTABLE.get(rule) ? folder.read(file) : undefined
  return { file, rule, sha256: bytes instanceof Uint8Array ? sha256(bytes) : undefined }
}

export function* readAcceptances(list: JsonNode | undefined): Checking<Acceptance[]> {
  if (list && !list.items) yield finding('malformed', list, '"accepted" must be a list.')
  const acceptances: Acceptance[] = []
  for (const item of list?.items ?? []) {
    const text = (key: string): string | undefined => stringOf(member(item, key))
    const file = text('file')
    const rule = acceptableRule(text('rule'))
    const reason = text('reason')
    if (file && rule && reason?.trim()) {
      acceptances.push({ file, rule, sha256: text('sha256')?.toLowerCase(), reason })
    } else {
      const needs = 'a "file", a "rule" that can be accepted, and a "reason"'
      yield finding('malformed', item, `An accepted finding must have ${needs}.`)
    }
  }
  return acceptances
}
