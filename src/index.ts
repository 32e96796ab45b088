/**
 * Valibot, for the schemas of settings and of tools' arguments.
 *
 * @example
 * const settings = { url: v.pipe(v.string(), v.url()) }
 */
export * as v from 'valibot'
export type { Answer, AnswerTo, Effect } from './core/answers.ts'
export type { Command } from './core/command.ts'
export { label } from './core/context.ts'
export type { EntryDetails } from './core/entry.ts'
export type { EventName, HookEvent, Tool, ToolKind } from './core/events.ts'
export type {
  Caller,
  GitService,
  HookContext,
  State,
  States,
  ToolContext,
} from './core/hook-context.ts'
export type { Json } from './core/json.ts'
export { isCallTo } from './core/mcp-call.ts'
export { type Memory, type MemoryService, type Note, SEVERITIES } from './core/memory.ts'
export type { Outcome } from './core/outcome.ts'
export type { Handler, McpTool, Parsed, Plugin } from './core/plugin.ts'
export { definePlugin, defineTool } from './core/plugin.ts'
export type { SessionEntry, SessionSummary, Sessions, SessionTurn } from './core/sessions.ts'
export { setting } from './core/setting.ts'
export { clip, oneLine } from './core/text.ts'
