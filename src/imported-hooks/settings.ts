import { basename, join } from 'node:path'
import { getNodeValue } from 'jsonc-parser'
import * as v from 'valibot'
import { messageOf, UserError } from '../core/errors.ts'
import type { Machine } from '../core/host.ts'
import { type Fields, fields } from '../core/json.ts'
import { LONGEST_TIMEOUT_SECONDS } from '../core/manifest.ts'
import { LAUNCHER_MARK } from '../core/wiring.ts'
import { claudeCode } from '../hosts/claude-code/index.ts'
import { readText } from '../system/files.ts'
import { sha256 } from '../trust/tree.ts'
import { parseJsonTree } from '../wiring/json-syntax.ts'
import { CLAUDE_TOOLS } from './calls.ts'
import { CLAUDE_EVENTS, type ClaudeEvent, isClaudeEvent, isMatch, namesIn } from './events.ts'
import { commandLineOf, GROUPS, type Imported, type ImportedHook, type Scope } from './hook.ts'

export interface ClaudeSettings extends Imported {
  /** What cannot be carried over, each with the reason. */
  leftOut: string[]
}

type UnnamedHook = Omit<ImportedHook, 'name'>

const GROUP_LIST = v.array(
  v.object({ matcher: v.nullish(v.string(), ''), hooks: v.array(v.looseObject({})) }),
)
const HANDLER = v.object({
  command: v.pipe(v.string(), v.nonEmpty()),
  args: v.optional(v.array(v.string())),
  timeout: v.optional(v.pipe(v.number(), v.gtValue(0)), LONGEST_TIMEOUT_SECONDS),
  if: v.optional(v.string()),
  async: v.optional(v.boolean(), false),
  asyncRewake: v.optional(v.boolean(), false),
  onFailure: v.optional(v.string()),
})

/** What `belay init` registers, or `belay hook` set up by hand. */
const OWN_ENTRY = new RegExp(`${LAUNCHER_MARK}|\\bbelay(-hooks|\\.cjs)?(@\\S+)?['"]? hook\\b`)
const SCRIPT_NAME = /([\w-]+)\.(?:sh|bash|py|[cm]?[jt]s|rb|pl)\b/
const ONLY_IN_CLAUDE = {
  env: 'The variables under "env": set those that a hook needs in your shell.',
  enabledPlugins: "The hooks of Claude Code's plugins, if they have any.",
}

export function userSettingsFile(machine: Machine): string {
  return join(claudeCode.install.configDirectory(machine), 'settings.json')
}

/** The command hooks in these files. Throws if one of the files is not JSON. */
export function readClaudeSettings(files: string[], scope: Scope): ClaudeSettings {
  const all = files.map(readSettingsFile)
  if (all.some((settings) => settings.disableAllHooks === true)) {
    return { files, hooks: [], leftOut: ['Every hook: the settings have "disableAllHooks".'] }
  }
  const entries = all
    .flatMap((settings) => Object.entries(fields(settings.hooks)))
    .flatMap(([event, groups]) => readEvent(event, groups))
  const hooks = entries.filter((entry) => typeof entry !== 'string')
  const leftOut = entries.filter((entry) => typeof entry === 'string')
  for (const [key, what] of Object.entries(ONLY_IN_CLAUDE)) {
    if (all.some((settings) => Object.keys(fields(settings[key])).length > 0)) leftOut.push(what)
  }
  return { files, hooks: nameHooks(hooks, GROUPS[scope]), leftOut }
}

function readSettingsFile(file: string): Fields {
  const tree = parseJsonTree(file, readText(file) ?? '')
  return fields(tree && getNodeValue(tree))
}

/** For each entry that is not Belay's own: the hook, or a line that says why it is left out. */
function readEvent(event: string, value: unknown): (UnnamedHook | string)[] {
  const groups = v.safeParse(GROUP_LIST, value)
  if (!groups.success) return [`${event}: it is not a list of matchers, each with its "hooks".`]
  return groups.output.flatMap(({ matcher, hooks }) =>
    hooks
      .filter((handler) => !OWN_ENTRY.test([handler.command, handler.args].flat().join(' ')))
      .map((handler) => {
        try {
          return readHandler(event, matcher === '*' ? '' : matcher, handler)
        } catch (error) {
          const subject = [event, matcher, handler.command && `(${handler.command})`]
          return `${subject.filter(Boolean).join(' ')}: ${messageOf(error)}.`
        }
      }),
  )
}

function readHandler(event: string, matcher: string, handler: Fields): UnnamedHook {
  if (handler.type !== 'command') throw new UserError(`its type is ${handler.type}, not command`)
  if (!isClaudeEvent(event)) throw new UserError('Belay does not pass this event on')
  if (handler.shell === 'powershell') throw new UserError('it needs PowerShell')
  const parsed = v.safeParse(HANDLER, handler)
  if (!parsed.success) throw new UserError(`its "${v.getDotPath(parsed.issues[0])}" is not valid`)
  if (!canMatch(event, matcher)) throw new UserError('nothing on other agents matches it')

  const { command, args, timeout, async, asyncRewake, onFailure, if: condition } = parsed.output
  const commandPattern = condition?.match(/^Bash\((.+)\)$/s)?.[1]
  if (condition && !commandPattern) throw new UserError('its "if" is not of the form Bash(pattern)')
  return {
    event,
    matcher,
    commandPattern,
    command,
    args,
    timeout: Math.min(timeout, LONGEST_TIMEOUT_SECONDS),
    isAsync: async || asyncRewake,
    refusesOnFailure: onFailure === 'block',
  }
}

function canMatch(event: ClaudeEvent, matcher: string): boolean {
  const { matchedField, values } = CLAUDE_EVENTS[event]
  if (!matchedField) return true
  if (values) return values.some((value) => isMatch(matcher, value))
  const names = namesIn(matcher)
  if (!names) return Boolean(new RegExp(matcher))
  const isTool = (name: string): boolean => CLAUDE_TOOLS.includes(name) || name.startsWith('mcp__')
  return matchedField !== 'tool_name' || names.some(isTool)
}

/** A name comes from the command alone, so that `belay off` still means the same hook later. */
function nameHooks(hooks: UnnamedHook[], group: string): ImportedHook[] {
  const lines = [...new Set(hooks.map(commandLineOf))]
  return hooks.map((hook) => {
    const line = commandLineOf(hook)
    const name = shortName(line)
    const isShared = lines.some((other) => other !== line && shortName(other) === name)
    return { name: `${group}:${name}${isShared ? `-${sha256(line).slice(0, 6)}` : ''}`, ...hook }
  })
}

/** The name of the script, or else of the first program. */
function shortName(line: string): string {
  const [program = ''] = line.trim().split(/\s/)
  return line.match(SCRIPT_NAME)?.[1] ?? basename(program).match(/\w[\w-]*/)?.[0] ?? 'hook'
}
