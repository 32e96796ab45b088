import { steeringIn } from '../prompt.ts'
import type { Control, Message, RunResult, Snapshot } from './api.ts'
import type { BlockedPrompts } from './blocked.ts'
import { inTime } from './deadline.ts'
import { type Link, turnOf } from './link.ts'

/** How a run that ends with a call of `submit_and_exit` begins its reply. */
const SUBMISSION = /^Submission recorded \(\w+\): /

/** Follows a session's runs. A run is a prompt, a continuation or a subagent's task. */
export class Runs {
  readonly #link: Link
  readonly #blocked: BlockedPrompts
  #hasStarted = false
  /** Settles once Belay has answered the latest prompt, with the reason if it is blocked. */
  #answered: Promise<string | undefined> = Promise.resolve(undefined)
  /** The latest message that was typed during a run, and Belay's answer to it. */
  #steering: { id?: string; answered?: Promise<unknown> } = {}

  constructor(link: Link, blocked: BlockedPrompts) {
    this.#link = link
    this.#blocked = blocked
  }

  async before(snapshot: Snapshot): Promise<Control> {
    if (this.#link.subagentOf(snapshot)) {
      await inTime(this.#link.ask('beforeRun.child', snapshot))
    } else {
      this.#answered = this.#begin(snapshot)
      const reason = await inTime(this.#answered)
      if (reason) return { stop: true, reason }
    }
    return { appendContext: this.#link.takeContext(snapshot) }
  }

  /** Cline adds such a message just before a request, which then waits in `settled`. */
  checkSteering(snapshot: Snapshot): void {
    const message = snapshot.messages.at(-1)
    const prompt = message && steeringIn(message)
    const id = message?.id
    // A request that is tried again ends with the same message.
    if (!prompt || id === this.#steering.id || this.#link.subagentOf(snapshot)) return
    this.#steering = { id, answered: this.#check(snapshot, id, prompt.text) }
  }

  async settled(): Promise<void> {
    await Promise.all([this.#answered, this.#steering.answered])
  }

  /** The messages of a request, without blocked prompts and with any context that came late. */
  amend(messages: Message[]): Message[] {
    const allowed = messages.map((message) => {
      const note = this.#blocked.noteFor(message)
      return note ? userMessage(note) : message
    })
    const context = this.#link.peekContext()
    return context ? [...allowed, userMessage(context)] : allowed
  }

  async after(snapshot: Snapshot, result: RunResult): Promise<void> {
    await inTime(this.#finish(snapshot, result))
  }

  async endSession(): Promise<void> {
    if (this.#hasStarted) await inTime(this.#link.ask('dispose'))
  }

  async #begin(snapshot: Snapshot): Promise<string | undefined> {
    if (!this.#hasStarted) {
      this.#hasStarted = true
      this.#blocked.restore(snapshot.messages)
      const isResumed = snapshot.messages.some(({ role }) => role === 'assistant')
      await this.#link.ask('beforeRun.first', snapshot, { source: isResumed ? 'resume' : 'new' })
    }
    const { turn, prompt, continued } = turnOf(snapshot)
    if (continued || prompt === undefined) return undefined
    return await this.#check(snapshot, turn, prompt)
  }

  /** Fires the prompt hooks, and returns the reason if they block it. */
  async #check(
    snapshot: Snapshot,
    id: string | undefined,
    prompt: string,
  ): Promise<string | undefined> {
    const { verdict } = await this.#link.ask('beforeRun', snapshot, { prompt })
    this.#blocked.settle(id, prompt, verdict?.reason)
    return verdict?.reason
  }

  async #finish(snapshot: Snapshot, { status, outputText }: RunResult): Promise<void> {
    const ending = { last_assistant_message: outputText.replace(SUBMISSION, '') }
    if (this.#link.subagentOf(snapshot)) {
      await this.#link.ask('afterRun.child', snapshot, ending)
      return
    }
    const isBlocked = await this.#answered
    if (isBlocked) return
    const answer = await (status === 'completed'
      ? this.#link.ask('afterRun', snapshot, ending)
      : this.#link.ask('afterRun.failure', snapshot, { error: snapshot.lastError }))
    if (answer.continue) {
      this.#link.session.emitEvent?.('steer_message', { prompt: answer.continue })
    }
  }
}

function userMessage(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text }] }
}
