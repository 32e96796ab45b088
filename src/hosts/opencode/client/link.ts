import type { HostAnswer } from '../../../core/host.ts'
import type { ClientFacts } from '../../in-process/contract.ts'
import type { Transport } from '../../in-process/transport.ts'
import type { Config, PluginInput, SessionInfo } from './api.ts'
import { Session } from './session.ts'

/** OpenCode has one name for a session's event and a subagent's, so `.child` is Belay's own. */
type Native =
  | 'session.created'
  | 'session.created.child'
  | 'session.compacted'
  | 'chat.message'
  | 'tool.execute.before'
  | 'tool.execute.after'
  | 'experimental.session.compacting'
  | 'session.idle'
  | 'session.idle.child'
  | 'session.error'
  | 'permission.asked'
  | 'question.asked'
  | 'dispose'

const UNATTENDED_COMMANDS = ['run', 'serve', 'github']

/** Tells Belay about OpenCode's sessions, and the user what Belay says. */
export class Link {
  readonly host: PluginInput
  /** Under `opencode run`, which has no screen and exits as soon as its session is idle. */
  readonly isOneShot: boolean
  readonly sessions = new Map<string, Session>()
  readonly created = new Map<string, SessionInfo>()
  config: Config = {}
  readonly #transport: Transport
  readonly #isAttended: boolean

  constructor(host: PluginInput, transport: Transport, commandLine: readonly string[]) {
    this.host = host
    this.isOneShot = commandLine.includes('run')
    this.#transport = transport
    this.#isAttended = !UNATTENDED_COMMANDS.some((command) => commandLine.includes(command))
  }

  /** Starts a session when it is first used, since a resumed one announces nothing. */
  async open(id: string): Promise<Session> {
    const known = this.sessions.get(id)
    if (known) return known
    const parentId = (this.created.get(id) ?? (await this.#lookUp(id)))?.parentID
    const parent = parentId ? await this.open(parentId) : undefined
    return this.sessions.get(id) ?? this.#start(new Session(id, parent))
  }

  /** Reports an event that OpenCode does not wait for, and keeps what Belay answers. */
  report(session: Session, native: Native, payload: object, facts?: ClientFacts): void {
    session.enqueue(async () => {
      const { context, env } = await this.ask(session, native, payload, facts)
      if (context) session.waiting.push(context)
      session.env = { ...session.env, ...env }
    })
  }

  async ask(
    session: Session,
    native: Native,
    payload: object,
    facts?: ClientFacts,
  ): Promise<HostAnswer> {
    const belay = this.#factsFor(session, facts)
    return this.#announce(await this.#transport.send(native, { ...payload, belay }))
  }

  askBlocking(session: Session, native: Native, facts: ClientFacts): HostAnswer {
    const belay = this.#factsFor(session, facts)
    return this.#announce(this.#transport.sendBlocking(native, { belay }))
  }

  #start(session: Session): Session {
    this.sessions.set(session.id, session)
    const native = session.root ? 'session.created.child' : 'session.created'
    const info = this.created.get(session.id)
    this.report(session, native, {}, { resumed: !info, agent: info?.agent })
    return session
  }

  /** A failed look-up must not let the session's calls go unchecked. */
  async #lookUp(id: string): Promise<SessionInfo | undefined> {
    const response = await this.host.client.session.get({ path: { id } }).catch(() => undefined)
    return response?.data
  }

  #factsFor(session: Session, facts?: ClientFacts): ClientFacts {
    return {
      directory: this.host.directory,
      attended: this.#isAttended,
      mcpServers: Object.keys(this.config.mcp ?? {}),
      ...session.facts(),
      ...facts,
    }
  }

  #announce(answer: HostAnswer): HostAnswer {
    const { message, verdict } = answer
    if (message) this.#show(message)
    // OpenCode hides the reason for a blocked prompt.
    if (verdict?.decision === 'block') this.#show(verdict.reason)
    return answer
  }

  #show(message: string): void {
    if (this.isOneShot) {
      process.stderr.write(`${message}\n`)
    } else {
      this.host.client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => undefined)
    }
  }
}
