import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Fields } from '../../src/core/json.ts'

type Action =
  | { say: string }
  | { httpError: number }
  | { shell: string }
  | { write: { path: string; content: string } }
  | { read: string }
  | { mcp: { server: string; tool: string; input: Fields } }
  | { call: ToolCall }
  | { subagent: { task: string; steps: readonly Step[] } }

/** One reply of the model. Only `call` is in a client's own terms. Paths are relative to `cwd`. */
export type Step = Action & {
  /**
   * Reports a nearly full context, so that the client compacts before its next request.
   * Gemini CLI only summarises earlier prompts, so it needs a resumed session.
   */
  fillsContext?: boolean
}

export interface ToolCall {
  name: string
  namespace?: string
  /** A string is the input of a free-form tool. */
  input: Fields | string
}

export type Content = { text: string } | { call: ToolCall }
export type Reply = Content & { inputTokens?: number; httpError?: number }

/** How a client's model spells each step. Paths are absolute. */
export interface Dialect {
  shell(command: string): ToolCall
  write(path: string, content: string): ToolCall
  read(path: string): ToolCall
  mcp(server: string, tool: string, input: Fields): ToolCall
  /** The calls, one a reply, that start a subagent and wait for it. */
  subagent(task: string): ToolCall[]
  /** Set where a subagent has to end with a tool call in place of text. */
  subagentAnswer?(text: string): ToolCall
  /** Words in a call's result that ask for the same call again, as on a busy machine. */
  repeatsOn?: string
  fullContextTokens: number
}

/** The replies for one agent. A subagent is known by its marker, which ends its task text. */
export interface Lane {
  marker?: string
  turns: { step: Step; reply: Reply }[]
  whenExhausted: Reply
  repeatsOn?: string
}

/** Turns steps into lanes: the subagents' first, the main agent's last. */
export function compile(
  steps: readonly Step[],
  dialect: Dialect,
  cwd: string,
  marker?: string,
): Lane[] {
  const subagentLanes: Lane[] = []

  function answer(text: string): Content {
    return marker && dialect.subagentAnswer ? { call: dialect.subagentAnswer(text) } : { text }
  }

  function callsFor(step: Exclude<Action, { say: string } | { httpError: number }>): ToolCall[] {
    if ('call' in step) return [step.call]
    if ('shell' in step) return [dialect.shell(step.shell)]
    if ('write' in step) return [dialect.write(resolve(cwd, step.write.path), step.write.content)]
    if ('read' in step) return [dialect.read(resolve(cwd, step.read))]
    if ('mcp' in step) return [dialect.mcp(step.mcp.server, step.mcp.tool, step.mcp.input)]
    const childMarker = `[lane ${randomUUID().slice(0, 8)}]`
    subagentLanes.push(...compile(step.subagent.steps, dialect, cwd, childMarker))
    return dialect.subagent(`${step.subagent.task} ${childMarker}`)
  }

  const turns = steps.flatMap((step): Lane['turns'] => {
    if ('httpError' in step) return [{ step, reply: { text: '', ...step } }]
    const contents = 'say' in step ? [answer(step.say)] : callsFor(step).map((call) => ({ call }))
    const inputTokens = step.fillsContext ? dialect.fullContextTokens : undefined
    return contents.map((content) => ({ step, reply: { ...content, inputTokens } }))
  })
  const { repeatsOn } = dialect
  return [...subagentLanes, { marker, turns, whenExhausted: answer('Done.'), repeatsOn }]
}
