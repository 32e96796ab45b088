import type { IncomingHttpHeaders } from 'node:http'
import { type Fields, fields, list, text } from '../../../src/core/json.ts'
import type { Content } from '../script.ts'

export interface Incoming {
  path: string
  headers: IncomingHttpHeaders
  body: Fields
}

export interface Outgoing {
  contentType: string
  body: string
}

export type Answer = Content & { id: string; inputTokens: number }

/** One vendor's model API, as far as a coding agent needs it. */
export interface Protocol {
  endpoint: RegExp
  /** What the agent was asked, without tool calls and their results. */
  prompts(body: Fields): string[]
  /** The names of the tools that the request offers, each after its namespace if it has one. */
  tools(body: Fields): string[]
  /** Whether the client wants a title or a summary, and not the agent's next step. */
  isAside(request: Incoming): boolean
  encode(answer: Answer, request: Incoming): Outgoing
}

export const OUTPUT_TOKENS = 5

export function json(value: Fields): Outgoing {
  return { contentType: 'application/json', body: JSON.stringify(value) }
}

export function eventStream(events: readonly Fields[]): Outgoing {
  const frames = events.map((event) => {
    const name = event.type ? `event: ${event.type}\n` : ''
    return `${name}data: ${JSON.stringify(event)}\n\n`
  })
  return { contentType: 'text/event-stream', body: frames.join('') }
}

/** The text of each user message, whose `key` holds either a string or a list of parts. */
export function userTexts(messages: unknown, key = 'content'): string[] {
  return list(messages)
    .map(fields)
    .filter((message) => message.role === 'user')
    .flatMap((message) => [message[key]].flat())
    .flatMap((part) => text(part) ?? text(fields(part).text) ?? [])
}

export function toolNames(tools: readonly unknown[]): string[] {
  return tools.map((tool) => String(fields(tool).name))
}
