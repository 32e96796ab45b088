import type { HostAnswer } from '../../../core/host.ts'
import { typedText } from '../prompt.ts'
import type { BusEvent, Config, InSession, ToolCall, ToolResult, UserMessage } from './api.ts'
import { endTurn, observe } from './events.ts'
import type { Link } from './link.ts'

type Handler = (input: never, output: never) => Promise<HostAnswer['verdict']> | Promise<void>
export type Hooks = Record<string, (input: unknown, output?: unknown) => Promise<void>>

/** OpenCode takes any exception for a refusal, so only a verdict may become one. */
export function hooksFor(link: Link, servers?: Config['mcp']): Hooks {
  const guarded = Object.entries(handlersFor(link, servers)).map(([name, handler]) => [
    name,
    async (input: never, output: never): Promise<void> => {
      const verdict = await handler(input, output).catch(() => undefined)
      if (verdict) throw new Error(verdict.reason)
    },
  ])
  return Object.fromEntries(guarded)
}

/** OpenCode ignores what a hook returns: each one changes its `output` in place. */
function handlersFor(link: Link, servers: Config['mcp']): Record<string, Handler> {
  return {
    async config(config: Config) {
      if (servers) config.mcp = { ...servers, ...config.mcp }
      link.config = config
    },

    async event({ event }: { event: BusEvent }) {
      observe(link, event)
    },

    'chat.message': (input: InSession, output: Submission) => submit(link, input, output),

    async 'experimental.chat.system.transform'(input: InSession, output: { system: string[] }) {
      const session = link.sessions.get(input.sessionID)
      await session?.settled
      output.system.push(...(session?.waiting ?? []))
    },

    async 'tool.execute.before'(input: ToolCall, output: { args: object }) {
      const session = await link.open(input.sessionID)
      const answer = await link.ask(session, 'tool.execute.before', { input, output })
      const { verdict } = answer
      if (answer.input) Object.assign(output.args, answer.input)
      if (session.turn) session.turn.reply = undefined
      if (!verdict) session.running.add(input.callID)
      return verdict
    },

    async 'tool.execute.after'(input: ToolCall, output: ToolResult) {
      const session = await link.open(input.sessionID)
      session.running.delete(input.callID)
      // A subagent's stop comes before the result of the call that started it.
      const subagents = [...link.sessions.values()].filter(({ root }) => root === session)
      await Promise.all(subagents.map(({ settled }) => settled))
      const answer = await link.ask(session, 'tool.execute.after', { input, output })
      const { context, output: text } = answer
      if (text !== undefined) {
        if (output.content) output.content.splice(0, Infinity, { type: 'text', text })
        else output.output = text
      }
      if (!context) return
      if (output.content) output.content.push({ type: 'text', text: context })
      else output.output += `\n\n${context}`
    },

    async 'shell.env'(input: Partial<InSession>, output: { env: Record<string, unknown> }) {
      if (!input.sessionID) return
      const session = await link.open(input.sessionID)
      await session.settled
      for (const [name, value] of Object.entries((session.root ?? session).env)) {
        output.env[name] = value ?? undefined
      }
    },

    async 'experimental.text.complete'(input: InSession, output: { text: string }) {
      const session = link.sessions.get(input.sessionID)
      if (session?.turn && !session.isCompacting) session.turn.reply = output.text
    },

    async 'experimental.session.compacting'(input: InSession, output: { context: string[] }) {
      const session = await link.open(input.sessionID)
      session.isCompacting = true
      await session.settled
      const facts = { manual: session.isCompactionManual }
      const { context } = await link.ask(session, 'experimental.session.compacting', {}, facts)
      output.context.push(...session.waiting.splice(0), ...(context ? [context] : []))
    },

    /** The one hook that `run` waits for before it exits. */
    async dispose() {
      const sessions = [...link.sessions.values()]
      for (const session of sessions) endTurn(link, session)
      await Promise.all(sessions.map(({ settled }) => settled))
      const roots = sessions.filter(({ root }) => !root)
      await Promise.all(roots.map((session) => link.ask(session, 'dispose', {})))
    },
  }
}

interface Submission {
  message: UserMessage
  parts: object[]
}

async function submit(
  link: Link,
  { sessionID }: InSession,
  { message, parts }: Submission,
): Promise<HostAnswer['verdict']> {
  const session = await link.open(sessionID)
  const [previous, prompt] = [session.turn, typedText(parts)]
  if (previous?.continuation === prompt) {
    previous.isOpen = true
    return undefined
  }

  const turn = { message, prompt, isOpen: false }
  session.turn = turn
  await session.settled
  const payload = { output: { parts: [{ type: 'text', text: prompt }] } }
  const { verdict, context } = await link.ask(session, 'chat.message', payload, {
    automated: !prompt,
  })
  if (verdict) {
    session.turn = previous
    return verdict
  }
  turn.isOpen = true

  const text = [...session.waiting.splice(0), ...(context ? [context] : [])].join('\n')
  // Parts are ordered by id, and OpenCode's own ids start with hexadecimal digits.
  const ids = { id: `prt_z${message.id}`, sessionID, messageID: message.id }
  if (text) parts.push({ ...ids, type: 'text', text, synthetic: true })
  return undefined
}
