import type { TranscriptRow } from '../../../core/host.ts'

/** A person's turn, gathered from the rows that follow its prompt. */
export class OpenTurn {
  readonly prompts: string[]
  readonly #parts = new Map<string | undefined, string>()
  #edits: NonNullable<TranscriptRow['edits']> = []
  #hasFinalReply = false
  /** Whether the agent's last word so far is an answer, and not a step on the way to one. */
  isAnswered = false
  /** It was left unanswered, so the rows up to the next prompt are no part of it. */
  isCutOff = false
  at: string | undefined

  constructor(prompt: string) {
    this.prompts = [prompt]
  }

  /** A message in mid-turn, or after an interruption, adds to the request. */
  steer(prompt: string): void {
    this.prompts.push(prompt)
    this.#parts.clear()
    this.#hasFinalReply = false
    this.isCutOff = false
  }

  cutOff(): void {
    this.isAnswered = false
    this.isCutOff = true
  }

  add(row: TranscriptRow): void {
    if (this.isCutOff || this.#hasFinalReply) return
    const { steering, reply, part, at, isMidTurn, isFinal, edits = [], failedCalls = [] } = row
    if (steering) this.prompts.push(steering)
    if (!this.isAnswered) this.at = at ?? this.at
    if (reply) {
      this.#parts.set(part, reply)
      this.isAnswered = true
      this.#hasFinalReply = isFinal === true
      this.at = at
    }
    if (isMidTurn) this.isAnswered = false
    this.#edits.push(...edits.filter(({ paths }) => paths.length > 0))
    for (const failed of failedCalls) {
      this.#edits = this.#edits.filter(({ call }) => call !== failed)
    }
  }

  get reply(): string | undefined {
    return this.isAnswered ? [...this.#parts.values()].join('\n') : undefined
  }

  get paths(): string[] {
    return this.#edits.flatMap(({ paths }) => paths)
  }
}
