import { promptIn } from '../prompt.ts'
import type { Control, Message, RunResult, Snapshot } from './api.ts'
import { inTime } from './deadline.ts'
import { type Link, turnOf } from './link.ts'

/** How a run that ends with a call of `submit_and_exit` begins its reply. */
const SUBMISSION = /^Submission recorded \(\w+\): /

/** Follows a session's runs. A run is a prompt, a continuation or a subagent's task. */
export class Runs {
  readonly #link: Link
  #hasStarted = false
  /** The reason for each blocked prompt, by its text. Cline keeps these in the conversation. */
  readonly #blocked = new Map<string | undefined, string>()
  /** Settles once Belay has answered the latest prompt, with the reason if it is blocked. */
  #answered: Promise<string | undefined> = Promise.resolve(undefined)

  constructor(link: Link) {
    this.#link = link
  }

  async before(snapshot: Snapshot): Promise<Control> {
    if (this.#link.subagentOf(snapshot)) await inTime(this.#link.ask('beforeRun.child', snapshot))
    else {
      this.#answered = this.#begin(snapshot)
      const reason = await inTime(this.#answered)
      if (reason) return { stop: true, reason }
    }
    return { appendContext: this.#link.takeContext(snapshot) }
  }

  async settled(): Promise<void> {
    await this.#answered
  }

  /** The messages of a request, without blocked prompts and with any context that came late. */
  amend(messages: Message[]): Message[] {
    const allowed = messages.map((message) => {
      const prompt = promptIn(message)
      const reason = prompt && this.#blocked.get(prompt.text)
      return reason ? userMessage(`A prompt was blocked here: ${reason}`) : message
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
      const isResumed = snapshot.messages.some(({ role }) => role === 'assistant')
      await this.#link.ask('beforeRun.first', snapshot, { source: isResumed ? 'resume' : 'new' })
    }
    const { prompt, continued } = turnOf(snapshot)
    if (continued || prompt === undefined) return undefined
    const { verdict } = await this.#link.ask('beforeRun', snapshot)
    if (verdict) this.#blocked.set(prompt, verdict.reason)
    else this.#blocked.delete(prompt)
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
    if (answer.continue)
      this.#link.session.emitEvent?.('steer_message', { prompt: answer.continue })
  }
}

function userMessage(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text }] }
}
