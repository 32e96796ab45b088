import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { dataDirectory } from '../folders.ts'
import { wordsIn } from '../prompt.ts'
import type { Message } from './api.ts'

const BLOCKED = 'A prompt was blocked here'

/** Cline keeps a blocked prompt in the conversation, so it must be taken out of every request. */
export class BlockedPrompts {
  /** Their ids, for a session that is resumed or forked. It holds none of their words. */
  readonly #file: string
  /** What the model reads in place of each, by its text, since a request's messages have no ids. */
  readonly #notes = new Map<string | undefined, string>()

  constructor(plugin: string) {
    const folder = dataDirectory({ home: homedir(), env: process.env })
    this.#file = join(folder, `${plugin}-blocked-prompts`)
  }

  /** Finds those that were blocked before this process began. */
  restore(messages: Message[]): void {
    if (!existsSync(this.#file)) return
    const ids = new Set<string | undefined>(readFileSync(this.#file, 'utf8').split('\n'))
    for (const message of messages) {
      const text = wordsIn(message)?.text
      if (text && ids.has(message.id)) this.#notes.set(text, `${BLOCKED}.`)
      else this.#notes.delete(text)
    }
  }

  /** Notes the verdict on a prompt, which is blocked if there is a reason. */
  settle(id: string | undefined, text: string, reason: string | undefined): void {
    if (!reason) {
      this.#notes.delete(text)
      return
    }
    this.#notes.set(text, `${BLOCKED}: ${reason}`)
    try {
      if (id) appendFileSync(this.#file, `${id}\n`)
    } catch {
      // Then Cline cannot save the prompt either.
    }
  }

  /** What stands in for this message, if it was blocked. */
  noteFor(message: Message): string | undefined {
    return this.#notes.get(wordsIn(message)?.text)
  }
}
