import type { HostAnswer } from '../../../core/host.ts'
import type { ClaudePayload } from '../../claude-format/payload.ts'
import type { ClientFacts } from '../../in-process/contract.ts'
import type { Transport } from '../../in-process/transport.ts'
import { promptIn } from '../prompt.ts'
import type { SetupContext, Snapshot } from './api.ts'

/** Tells Belay about a session, in Claude Code's names for the fields, and keeps its context. */
export class Link {
  session: SetupContext = {}
  readonly #transport: Transport
  #mainAgent: string | undefined
  /** Context that no hook has handed to Cline yet, by subagent. An answer may outlast its hook. */
  readonly #waiting = new Map<string | undefined, string>()

  constructor(transport: Transport) {
    this.#transport = transport
  }

  async ask(native: string, snapshot?: Snapshot, payload: ClaudePayload = {}): Promise<HostAnswer> {
    const id = this.session.session?.sessionId
    const subagent = snapshot && this.subagentOf(snapshot)
    const belay: ClientFacts = {
      directory: this.session.cwd,
      session: subagent ?? id,
      root: subagent && id,
      model: snapshot?.messages.findLast(({ modelInfo }) => modelInfo)?.modelInfo?.id,
      ...(snapshot && !subagent && turnOf(snapshot)),
    }
    const answer = await this.#transport.send(native, { ...payload, belay })
    if (answer.context) {
      const parts = [this.#waiting.get(subagent), answer.context]
      this.#waiting.set(subagent, parts.filter(Boolean).join('\n'))
    }
    return answer
  }

  /** A teammate names no parent. It is known by not being the agent that the user first spoke to. */
  subagentOf(snapshot: Snapshot): string | undefined {
    const { agentId, parentAgentId } = snapshot
    if (!this.#mainAgent && !parentAgentId && !turnOf(snapshot).automated) this.#mainAgent = agentId
    return agentId === this.#mainAgent ? undefined : agentId
  }

  /** The main agent's, which stays until it is taken. */
  peekContext(): string | undefined {
    return this.#waiting.get(undefined)
  }

  takeContext(snapshot: Snapshot): string | undefined {
    const subagent = this.subagentOf(snapshot)
    const context = this.#waiting.get(subagent)
    this.#waiting.delete(subagent)
    return context
  }
}

/** Read from the conversation each time, because Cline restarts a plugin that has been idle. */
export function turnOf({ messages }: Snapshot): ClientFacts {
  let continued = false
  for (const message of messages.toReversed()) {
    const prompt = promptIn(message)
    if (!prompt) continue
    if (prompt.isContinuation) continued = true
    else return { turn: message.id, prompt: prompt.text, automated: !prompt.isTyped, continued }
  }
  return { continued }
}
