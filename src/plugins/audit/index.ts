import type { EntryDetails } from '../../core/entry.ts'
import { messageOf } from '../../core/errors.ts'
import type { HookEvent, Tool } from '../../core/events.ts'
import type { Outcome } from '../../core/outcome.ts'
import { clip } from '../../core/text.ts'
import { redactPatterns } from '../../store/secret-patterns.ts'
import { isBusy } from '../../store/sqlite.ts'
import type { Builtin, BuiltinContext } from '../builtin.ts'
import { OWN, outsideServers, toolOn } from '../reminders/servers.ts'
import { append } from './trail.ts'

const LONGEST_TEXT = 500
/** Redacted along with what is kept, so that a secret across the cut is still seen whole. */
const MARGIN = 2000
const MOST_PATHS = 20
const TEXT_FOR_BELAY = /(\bbelay(?:\.cjs)?['"]?\s+(?:memory|lesson)\s+(?:add|edit|search))\b.*/s

export const audit: Builtin = {
  name: 'audit',
  observe(event, outcome, context) {
    if (context.dryRun) return
    const happenings = [
      ...(context.happenings ?? []).filter(({ type }) => type !== 'DENIED'),
      ...failuresIn(event, outcome),
      ...verdictIn(event, outcome, context),
      ...(event.name === 'post-tool' ? callIn(event, context) : []),
    ]
    try {
      append(context.store, event, happenings, context.config.audit)
    } catch (error) {
      if (isBusy(error)) throw error
      throw new Error(`an entry could not be written: ${messageOf(error)}`)
    }
  },
}

function failuresIn(event: HookEvent, { reports }: Outcome): EntryDetails[] {
  return reports.flatMap((report): EntryDetails[] => {
    if (report.id !== 'hook-failed') return []
    // An error at any other event may quote the prompt.
    const reason = 'tool' in event ? safe(report.detail) : undefined
    return [{ type: 'FAILED', by: report.source, status: report.cause, reason }]
  })
}

function verdictIn(
  event: HookEvent,
  { verdict }: Outcome,
  context: BuiltinContext,
): EntryDetails[] {
  if (!verdict) return []
  const type = verdict.decision === 'ask' ? 'ASKED' : 'DENIED'
  if (!('tool' in event)) return [{ type, by: verdict.by }]
  // A built-in whose reason quotes memories has said what to record in its place.
  const instead = context.happenings?.find(
    (each) => each.type === 'DENIED' && each.by === verdict.by,
  )
  const why = instead ?? { reason: verdict.reason && safe(verdict.reason) }
  return [{ ...why, type, by: verdict.by, ...describe(event.tool) }]
}

function callIn(
  { tool, status }: HookEvent<'post-tool'>,
  { config }: BuiltinContext,
): EntryDetails[] {
  // Belay's own tools record themselves, with the ids of the memories.
  if (toolOn(OWN, tool)) return []
  const isLookup =
    ['read', 'search', 'fetch'].includes(tool.kind) ||
    outsideServers(config).some((server) => server.search.includes(toolOn(server, tool) ?? ''))
  return [{ type: isLookup ? 'LOOKED' : 'ACTION', ...describe(tool), status }]
}

function describe({
  name,
  mcp,
  command,
  paths,
}: Tool): Pick<EntryDetails, 'tool' | 'command' | 'paths'> {
  return {
    tool: safe(mcp ? `${mcp.server}/${mcp.tool}` : name),
    command: command && safe(command).replace(TEXT_FOR_BELAY, '$1 …'),
    paths: paths.length > 0 ? paths.slice(0, MOST_PATHS).map(safe) : undefined,
  }
}

function safe(text: string): string {
  return clip(redactPatterns(text.slice(0, LONGEST_TEXT + MARGIN)), LONGEST_TEXT)
}
