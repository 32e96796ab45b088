// What an event and its outcome come to in the record.

import { createHash } from 'node:crypto'
import type { EntryDetails } from '../core/entry.ts'
import type { HookEvent, Tool, ToolKind } from '../core/events.ts'
import { MCP_SERVER } from '../core/host.ts'
import { nameOfTool } from '../core/mcp-call.ts'
import { isStopped, type Outcome } from '../core/outcome.ts'
import { scrubPrompt, scrubReply } from '../store/scrub-text.ts'
import type { Batch, NewEntry } from './batch.ts'
import { withoutWordsOf } from './prompt-words.ts'
import { sanitizeDetails, sanitizeEntry } from './sanitize.ts'
import { readTodos } from './todos.ts'

const MOST_FROM_PLUGINS = 200
const LOOKUP_KINDS: readonly ToolKind[] = ['read', 'search', 'fetch']

export interface AnsweredEvent {
  event: HookEvent
  outcome: Outcome
  /** What plugins added. */
  entries: readonly EntryDetails[]
  /** Whether the user has agreed to capture, and memory is on. */
  keepsText: boolean
}

export function describeEvent(
  answered: AnsweredEvent,
  withoutEchoes: (text: string) => string,
): Pick<Batch, 'entries' | 'callKey' | 'missedPrompt'> {
  const { event } = answered
  const own = describeOwn(answered)
  const others = [
    ...addedByPlugins(answered),
    ...describeFailures(answered),
    ...describeVerdict(answered),
  ].flatMap(sanitizeEntry)
  // A result closes its call, so it follows whatever else there is to say about that call.
  const entries = event.name === 'post-tool' ? [...others, ...own] : [...own, ...others]
  const missedPrompt = describeMissedPrompt(answered)
  return {
    entries: entries.map((entry) => mapTexts(entry, withoutEchoes)),
    callKey: 'tool' in event ? identifyCall(event.tool, event.agent?.id) : undefined,
    missedPrompt: missedPrompt && mapTexts(missedPrompt, withoutEchoes),
  }
}

function mapTexts(entry: NewEntry, change: (text: string) => string): NewEntry {
  const { text, details } = entry
  const { command, reason, paths } = details
  return {
    ...entry,
    text: text && change(text),
    details: {
      ...details,
      command: command && change(command),
      paths: paths?.map(change),
      reason: reason && change(reason),
    },
  }
}

/** The entry that stands for the event itself. */
function describeOwn(answered: AnsweredEvent): NewEntry[] {
  const { event, outcome } = answered
  const status = isStopped(outcome) ? 'blocked' : undefined
  switch (event.name) {
    case 'pre-env':
      return []
    case 'session-start':
      return [{ type: 'STARTED', details: { status, reason: event.reason } }]
    case 'prompt': {
      const text = mayKeepText(answered) && !status ? scrubPrompt(event.prompt) : undefined
      return [{ type: 'PROMPT', details: { status }, text }]
    }
    case 'pre-tool':
      return [{ type: 'CALL', details: sanitizeDetails({ ...describeTool(event.tool), status }) }]
    case 'waiting':
      return [{ type: 'WAITING', details: { reason: event.reason } }]
    case 'post-tool': {
      const todos = mayKeepText(answered) ? readTodos(event.tool) : undefined
      return [{ ...describeResult(event, answered.entries), text: todos && scrubPrompt(todos) }]
    }
    case 'cd':
      return [{ type: 'MOVED', details: sanitizeDetails({ paths: [event.cwd] }) }]
    case 'pre-compact':
      return [{ type: 'COMPACTED', details: { status, reason: event.trigger } }]
    case 'subagent-start':
      return [{ type: 'SUBAGENT_STARTED', details: {} }]
    case 'subagent-stop':
      return [{ type: 'SUBAGENT_STOPPED', details: {} }]
    case 'turn-end': {
      const text = mayKeepText(answered) ? scrubReply(event.reply ?? '') : undefined
      return [{ type: 'REPLY', details: {}, text }]
    }
    case 'turn-failed':
      return [{ type: 'TURN_FAILED', details: { reason: event.reason } }]
    case 'session-end':
      return [{ type: 'ENDED', details: {} }]
  }
}

function describeMissedPrompt(answered: AnsweredEvent): NewEntry | undefined {
  const { event } = answered
  // A stop after a hook's feedback answers that hook, in the same turn.
  if (event.name !== 'turn-end' || event.continued || event.prompt === undefined) return undefined
  const text = mayKeepText(answered) ? scrubPrompt(event.prompt) : undefined
  return { type: 'PROMPT', details: {}, text }
}

/** Consent to capture covers what a person asks and what they are answered. */
function mayKeepText({ event, keepsText }: AnsweredEvent): boolean {
  return keepsText && !event.agent && event.origin !== 'automated'
}

function describeResult(
  { tool, status }: HookEvent<'post-tool'>,
  added: readonly EntryDetails[],
): NewEntry {
  const details = sanitizeDetails({ ...describeTool(tool), status })
  // Belay's own tools add their own entries to the trail, with the ids of the memories.
  if (tool.mcp?.server === MCP_SERVER) return { type: 'RESULT', details }
  const isLookup = LOOKUP_KINDS.includes(tool.kind) || added.some(isLookupMark)
  return { type: 'RESULT', trailType: isLookup ? 'LOOKED' : 'ACTION', details }
}

/** A plugin that knows a tool to be a look-up says so with a `LOOKED` that holds nothing else. */
function isLookupMark({ type, by: _, ...details }: EntryDetails): boolean {
  return type === 'LOOKED' && Object.values(details).every((value) => value === undefined)
}

function addedByPlugins({ event, entries }: AnsweredEvent): EntryDetails[] {
  return entries
    .filter((entry) => entry.type !== 'DENIED')
    .filter((entry) => !(event.name === 'post-tool' && isLookupMark(entry)))
    .slice(0, MOST_FROM_PLUGINS)
}

function describeFailures({ event, outcome }: AnsweredEvent): EntryDetails[] {
  return outcome.reports.flatMap((report): EntryDetails[] => {
    if (report.id !== 'hook-failed') return []
    // An error at any other event may quote the prompt.
    const reason = 'tool' in event ? report.detail : undefined
    return [{ type: 'FAILED', by: report.source, status: report.cause, reason }]
  })
}

function describeVerdict({ event, outcome: { verdict }, entries }: AnsweredEvent): EntryDetails[] {
  if (!verdict) return []
  const { by, decision, reason } = verdict
  const type = decision === 'ask' ? 'ASKED' : 'DENIED'
  if (event.name === 'prompt') return [{ type, by, reason: withoutWordsOf(event.prompt, reason) }]
  if (!('tool' in event)) return [{ type, by }]
  // A plugin whose reason quotes memories adds a `DENIED` entry to be recorded in its place.
  const why = entries.find((entry) => entry.type === 'DENIED' && entry.by === by) ?? { reason }
  return [{ ...why, type, by, ...describeTool(event.tool) }]
}

function describeTool(tool: Tool): NewEntry['details'] {
  const { command, paths } = tool
  return {
    tool: nameOfTool(tool),
    command,
    paths: paths.length > 0 ? paths : undefined,
  }
}

/** Where the host gives a call no id, its result is known by who ran what. */
function identifyCall(tool: Tool, agent: string | undefined): string {
  if (tool.id) return tool.id
  const call = JSON.stringify([agent, sanitizeDetails(describeTool(tool))])
  return createHash('sha256').update(call).digest('hex').slice(0, 16)
}
