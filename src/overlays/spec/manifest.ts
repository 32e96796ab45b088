import { refusalAt } from '../../core/answers.ts'
import { matchValuesAt } from '../../core/events.ts'
import { type Fields, fields, isFields, list, text } from '../../core/json.ts'
import type { OnFailure } from '../../core/plugin.ts'
import { isPortableName } from '../../trust/names.ts'
import {
  EVENTS,
  identityOf,
  interpreterOf,
  isOverlayEvent,
  isSettable,
  MANIFEST_FILES,
  OVERLAY_EVENTS,
  type OverlayEvent,
  RUNTIMES,
} from './vocabulary.ts'

const DEFAULTS = [
  'bin',
  'lib',
  'env',
  'env_scripts',
  'setup',
  'deps',
  'context',
  'skills',
  'rules',
  'hooks',
]

export type HookEntry = {
  run?: string
  match?: string[]
  sets?: string[]
  timeout?: number
  on_failure?: OnFailure
}

/** The part of a manifest that Belay acts on. */
export type Manifest = {
  name?: string
  priority: number
  requires: string[]
  /** The `defaults` that are switched off. */
  without: string[]
  hooks: Partial<Record<OverlayEvent, HookEntry | false>>
  env: Record<string, string>
}

export interface Issue {
  /** A JSON pointer. */
  at: string
  problem: string
  class?: 'missing-file' | 'manifest-file'
}

type ReportIssue = (at: string, problem: string, kind?: Issue['class']) => void

/** The manifest is valid only if there are no issues. Files are checked if they are given. */
export function validate(
  document: Fields,
  files?: readonly string[],
): { manifest: Manifest; issues: Issue[] } {
  const issues: Issue[] = []
  const report: ReportIssue = (at, problem, kind) => issues.push({ at, problem, class: kind })
  const tableAt = (key: string): Fields => {
    if (key in document && !isFields(document[key])) report(`/${key}`, 'must be a table')
    return fields(document[key])
  }
  const { name, priority = 500n, requires = [] } = document
  if (name !== undefined && typeof name !== 'string') report('/name', 'must be a string')
  if (typeof priority !== 'bigint') report('/priority', 'must be an integer')
  const required = list(requires).map(
    (each) => identityOf(text(each) ?? text(fields(each).name) ?? '') ?? '',
  )
  if (!Array.isArray(requires) || required.includes('')) {
    report('/requires', "must be a list of overlays' names")
  }

  const defaults = Object.entries(tableAt('defaults'))
  for (const [key, value] of defaults) {
    if (!DEFAULTS.includes(key)) report(`/defaults/${key}`, `is none of ${DEFAULTS.join(', ')}`)
    else if (typeof value !== 'boolean') report(`/defaults/${key}`, 'must be true or false')
  }

  const hooks: Manifest['hooks'] = {}
  for (const [event, entry] of Object.entries(tableAt('hooks'))) {
    if (!isOverlayEvent(event)) report(`/hooks/${event}`, `is none of ${OVERLAY_EVENTS.join(', ')}`)
    else hooks[event] = entry === false ? false : entryOf(event, entry, files, report)
  }

  const plainVariables = Object.entries(tableAt('env')).filter(([variable, value]) => {
    if (!isSettable(variable)) report(`/env/${variable}`, 'is not a name that an overlay may set')
    return typeof value === 'string'
  })
  const manifest: Manifest = {
    name: text(name),
    priority: Number(priority),
    requires: required,
    without: defaults.filter(([, value]) => value === false).map(([key]) => key),
    hooks,
    env: Object.fromEntries(plainVariables) as Manifest['env'],
  }
  return { manifest, issues }
}

function entryOf(
  event: OverlayEvent,
  given: unknown,
  files: readonly string[] | undefined,
  report: ReportIssue,
): HookEntry {
  const at = `/hooks/${event}`
  if (typeof given !== 'string' && !isFields(given)) {
    report(at, 'must be a script, a table or false')
  }
  const { run, match, sets, timeout, on_failure, ...others } =
    typeof given === 'string' ? fields({ run: given }) : fields(given)
  for (const key of Object.keys(others)) {
    report(`${at}/${key}`, 'is none of run, match, sets, timeout, on_failure')
  }
  checkScript(run, files, (problem, kind) =>
    report(isFields(given) && run ? `${at}/run` : at, problem, kind),
  )

  const values = matchValuesAt(event)
  if (match !== undefined && !isSetOf(match, (value) => values?.includes(value) ?? false)) {
    report(
      `${at}/match`,
      values ? `must list some of ${values.join(', ')}, once each` : 'is not for this event',
    )
  }
  const maySet = event !== 'pre-env' && EVENTS[event].may.some((effect) => effect === 'env')
  if (sets !== undefined && !(maySet && isSetOf(sets, isSettable))) {
    report(
      `${at}/sets`,
      maySet ? 'must list variables that an overlay may set' : 'is not for this event',
    )
  }
  if (timeout !== undefined && !(typeof timeout === 'bigint' && timeout >= 1 && timeout <= 3600)) {
    report(`${at}/timeout`, 'must be a whole number of seconds from 1 to 3600')
  }
  const choices = refusalAt(event) ? ['report', 'refuse'] : ['report']
  if (on_failure !== undefined && !choices.some((choice) => choice === on_failure)) {
    report(`${at}/on_failure`, `must be ${choices.join(' or ')}`)
  }
  return { run, match, sets, on_failure, timeout: timeout && Number(timeout) } as HookEntry
}

function checkScript(
  run: unknown,
  files: readonly string[] | undefined,
  report: (problem: string, kind?: Issue['class']) => void,
): void {
  const isScriptPart = (part: string): boolean =>
    /^[\w+-][\w.+-]*$/.test(part) && isPortableName(part)
  if (run === undefined) {
    const hasRootHook = RUNTIMES.some(({ extension }) => files?.includes(`hook${extension}`))
    if (files && !hasRootHook) report('needs `run`, or a hook.<ext> at the root', 'missing-file')
  } else if (typeof run !== 'string' || !run.split('/').every(isScriptPart)) {
    report('must be a path inside the overlay, without spaces')
  } else if (MANIFEST_FILES.includes(run)) {
    report('names the manifest', 'manifest-file')
  } else if (!interpreterOf(run)) {
    report(`must end in ${RUNTIMES.map(({ extension }) => extension).join(', ')}`)
  } else if (files && !files.includes(run)) {
    report(`names ${run}, which is not in the overlay`, 'missing-file')
  }
}

function isSetOf(value: unknown, isMember: (text: string) => boolean): boolean {
  const items = list(value)
  const isEachValid = items.every((item) => typeof item === 'string' && isMember(item))
  return items.length > 0 && new Set(items).size === items.length && isEachValid
}
