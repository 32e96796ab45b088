// Reads the `[[rules]]` of config.toml.
import { linesOfEntries, type SettingsFile } from '../../config/settings-file.ts'
import type { Checked, SettingsFiles } from '../../config/table.ts'
import { messageOf } from '../../core/errors.ts'
import type { Tool } from '../../core/events.ts'
import { type Fields, isFields } from '../../core/json.ts'
import { didYouMean } from '../../core/suggest.ts'
import { clip, oneLine } from '../../core/text.ts'
import { type CommandPattern, commandPattern } from './command-pattern.ts'
import { mcpPattern } from './mcp-pattern.ts'
import { type PathPattern, pathPattern } from './path-pattern.ts'
import { type Required, requiredCommands } from './proof.ts'

const SUBJECTS = ['command', 'path', 'mcp']
const ACTIONS = ['decision', 'requires', 'context']
const KEYS = [...SUBJECTS, ...ACTIONS, 'reason']
const MOST_RULES = 2000
const LONGEST_VALUE = 4000
const MOST_PROBLEMS = 20
const MOST_HINTS = 3

/** Its keys as they were written. */
export type Written = Partial<
  Record<'command' | 'path' | 'mcp' | 'decision' | 'requires' | 'context' | 'reason', string>
>

export interface Rule {
  written: Written
  file: SettingsFile
  /** Its position among the file's rules. */
  index: number
  isFromRepository: boolean
  command?: CommandPattern
  path?: PathPattern
  mcp?: (tool: Tool) => boolean
  requires?: Required[]
}

const compiled = new WeakMap<SettingsFile, Checked<Rule[]>>()

/** The user's rules, then the repository's. A file is read once for as long as it is unchanged. */
export function readRules({ user, repository }: SettingsFiles): Checked<Rule[]> {
  const files = [user, repository].flatMap((file) => {
    if (file?.tables.rules === undefined) return []
    const rules = compiled.get(file) ?? readFile(file, file === repository)
    compiled.set(file, rules)
    return rules
  })
  return {
    value: ([] as Rule[]).concat(...files.map(({ value }) => value)),
    problems: files.flatMap(({ problems }) => problems),
  }
}

export function placeOfRule({ file, index }: Pick<Rule, 'file' | 'index'>): string {
  const lines = linesOfEntries(file, 'rules')
  // Rules that are written as one inline array share its line.
  return `${file.path}, line ${lines[index] ?? `${lines[0] ?? 1}, rule ${index + 1}`}`
}

function readFile(file: SettingsFile, isFromRepository: boolean): Checked<Rule[]> {
  const entries = file.tables.rules
  const value: Rule[] = []
  const problems: string[] = []
  const report = (index: number, problem: string): void => {
    problems.push(`${placeOfRule({ file, index })}: ${problem}`)
  }
  if (!Array.isArray(entries) || !entries.every(isFields)) {
    report(0, 'each rule starts with [[rules]], in double brackets. These are ignored.')
    return { value, problems }
  }
  if (entries.length > MOST_RULES) {
    report(MOST_RULES, `a file may have ${MOST_RULES} rules, so those from here on are ignored.`)
  }
  for (const [index, entry] of entries.slice(0, MOST_RULES).entries()) {
    const unknown = Object.keys(entry)
      .filter((key) => !KEYS.includes(key))
      .map((key) => clip(oneLine(key), 40))
    try {
      value.push({ ...compile(check(entry)), file, index, isFromRepository })
      for (const key of unknown) {
        report(index, `a rule has no key ${key}, so that key is ignored.${didYouMean(key, KEYS)}`)
      }
    } catch (error) {
      // A misspelled key is the likely cause, so the two are told as one mistake.
      const hints = unknown
        .slice(0, MOST_HINTS)
        .map((key) => ` A rule has no key ${key}.${didYouMean(key, KEYS)}`)
      report(index, `this rule is ignored, because ${messageOf(error)}.${hints.join('')}`)
    }
  }
  const untold = problems.splice(MOST_PROBLEMS).length
  if (untold > 0) problems.push(`${file.path}: its rules have ${untold} more mistakes.`)
  return { value, problems }
}

function check(entry: Fields): Written {
  const given = KEYS.filter((key) => entry[key] !== undefined)
  for (const key of given) {
    const value = entry[key]
    if (typeof value !== 'string' || value.trim() === '' || value.length > LONGEST_VALUE) {
      throw new Error(`its ${key} must be one string of 1 to ${LONGEST_VALUE} characters`)
    }
  }
  for (const choices of [SUBJECTS, ACTIONS]) {
    if (choices.filter((key) => given.includes(key)).length !== 1) {
      throw new Error(`it needs exactly one of ${choices.join(', ')}`)
    }
  }
  const written: Written = Object.fromEntries(given.map((key) => [key, String(entry[key]).trim()]))
  if (written.decision && !['deny', 'ask'].includes(written.decision)) {
    throw new Error('its decision must be "deny" or "ask"; no rule can approve a call')
  }
  return written
}

function compile(written: Written): Omit<Rule, 'file' | 'index' | 'isFromRepository'> {
  const { command, path, mcp, requires } = written
  return {
    written,
    command: command ? commandPattern(command) : undefined,
    path: path ? pathPattern(path) : undefined,
    mcp: mcp ? mcpPattern(mcp) : undefined,
    requires: requires ? requiredCommands(requires) : undefined,
  }
}
