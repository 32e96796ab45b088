import type { TranscriptRow } from '../../../core/host.ts'

/** A person's turn, gathered from the rows that follow its prompt. */
export class OpenTurn {
  readonly prompt: string
  readonly #parts = new Map<string | undefined, string>()
  #edits: NonNullable<TranscriptRow['edits']> = []
  /** Whether the agent's last word so far is an answer, and not a step on the way to one. */
  isAnswered = false
  at: string | undefined

  constructor(prompt: string) {
    this.prompt = prompt
  }

  add({ reply, part, at, isMidTurn, edits = [], failedCalls = [] }: TranscriptRow): void {
    if (reply) {
      this.#parts.set(part, reply)
      this.isAnswered = true
      this.at = at
    }
    if (isMidTurn) this.isAnswered = false
    this.#edits.push(...edits.filter(({ paths }) => paths.length > 0))
    for (const failed of failedCalls)
      this.#edits = this.#edits.filter(({ call }) => call !== failed)
  }

  get reply(): string {
    return [...this.#parts.values()].join('\n')
  }

  get paths(): string[] {
    return this.#edits.flatMap(({ paths }) => paths)
  }
}
