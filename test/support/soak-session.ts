import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { Finished, Sandbox } from './sandbox.ts'

/** Counts the calls of each session that get past the guard, and denies deploys. */
export const COUNTER = `{
  'pre-tool'({ tool }, { state }) {
    if (tool.command === 'count') return { message: String(state.session.get('calls') ?? 0) }
    state.session.update('calls', (calls = 0) => calls + 1)
    if (tool.command.includes('deploy')) return { decision: 'deny', reason: 'CI deploys.' }
  },
}`

const FIXTURES = {
  PreToolUse: 'PreToolUse-shell',
  PostToolUse: 'PostToolUse-shell',
  UserPromptSubmit: 'UserPromptSubmit',
  Stop: 'Stop',
}
type Native = keyof typeof FIXTURES

/** What all sessions have sent, and what must therefore be stored. */
export interface Ledger {
  events: number
  wrongAnswers: string[]
  entries: string[]
  turns: string[]
  changes: string[]
}

/** An agent that sends one event at a time. Its commands are text, and never run. */
export class SoakSession {
  readonly #box: Sandbox
  readonly #ledger: Ledger
  readonly #entries = new Map<string, { command: string; recorded: object }>()
  readonly #id = randomUUID()
  #turn = randomUUID()
  readonly #file: string
  /** What the file has held, oldest first. */
  readonly #texts: string[] = []
  #calls = 0

  constructor(box: Sandbox, host: string, file: string, ledger: Ledger) {
    this.#file = file
    this.#box = box
    this.#ledger = ledger
    for (const [native, fixture] of Object.entries(FIXTURES)) {
      const file = new URL(`../fixtures/payloads/${host}/${fixture}.json`, import.meta.url)
      const recorded = JSON.parse(readFileSync(file, 'utf8').replaceAll('/home/user', box.home))
      this.#entries.set(native, { command: box.registered(host, native), recorded })
    }
  }

  /** `roll` is from 0 to 99. */
  async step(roll: number): Promise<void> {
    const tag = `job${this.#ledger.events}`
    if (roll < 8) return await this.#denied(`rm -rf src # ${tag}`, 'src/draft.ts')
    if (roll < 16) {
      this.#calls++
      return await this.#denied(`./deploy ${tag}`, 'counter: CI deploys.')
    }
    if (roll < 26) return await this.#converse(tag)
    if (roll < 36) return await this.#write(tag)
    const call = { tool_input: { command: `make ${tag}` } }
    if (roll < 68) {
      this.#calls++
      return await this.#passed('PreToolUse', call)
    }
    await this.#passed('PostToolUse', call)
    this.#ledger.entries.push(`ACTION ${this.#id} make ${tag}`)
  }

  async miscount(): Promise<string[]> {
    const { stdout } = await this.#send('PreToolUse', { tool_input: { command: 'count' } })
    const isRight = stdout.includes(`"Belay counter: ${this.#calls}"`)
    return isRight ? [] : [`${this.#calls} calls were made, but the hook says ${stdout}`]
  }

  /** Undoes the latest write, after which the file must hold the text before it. */
  async wrongUndo(): Promise<string[]> {
    if (this.#texts.length < 2) return []
    const { stdout, stderr } = await this.#box.belay(['undo', '--yes', this.#file])
    const text = this.#box.read(`project/${this.#file}`)
    const expected = this.#texts.at(-2)
    return text === expected ? [] : [`${text} in place of ${expected}: ${stdout}${stderr}`]
  }

  /** The soak changes the file itself, between the two events of a call that names it. */
  async #write(tag: string): Promise<void> {
    const command = `make ${tag} > ${this.#file}`
    const call = { tool_input: { command }, tool_use_id: randomUUID() }
    this.#calls++
    await this.#passed('PreToolUse', call)
    this.#box.write(`project/${this.#file}`, tag)
    this.#texts.push(tag)
    await this.#passed('PostToolUse', call)
    this.#ledger.entries.push(`ACTION ${this.#id} ${command}`)
    this.#ledger.changes.push(`${command}: ${this.#file}`)
  }

  async #converse(tag: string): Promise<void> {
    const prompt = `Why does ${tag} race the Redis lock?`
    const reply = `Raising LOCK_TTL for ${tag} ended the race.`
    this.#turn = randomUUID()
    await this.#passed('UserPromptSubmit', { prompt })
    await this.#passed('Stop', { last_assistant_message: reply })
    this.#ledger.turns.push(`${prompt}\n\n→ ${reply}`)
  }

  async #denied(command: string, reason: string): Promise<void> {
    const answer = await this.#send('PreToolUse', { tool_input: { command } })
    const { exitCode, stdout } = answer
    // Codex reads the advice beside a denial only at exit code 0.
    const expectedCode = stdout.includes('additionalContext') ? 0 : 2
    if (exitCode !== expectedCode || !stdout.includes('"deny"') || !stdout.includes(reason)) {
      this.#ledger.wrongAnswers.push(`${command}: ${JSON.stringify(answer)}`)
    }
    this.#ledger.entries.push(`DENIED ${this.#id} ${command}`)
  }

  /** Recalled memories are welcome. A decision or a report of trouble is not. */
  async #passed(native: Native, details: object): Promise<void> {
    const answer = await this.#send(native, details)
    const { exitCode, stdout, stderr } = answer
    const trouble = /"(permissionDecision|decision)"|"systemMessage":"(?![^"]*Recalled )/
    if (exitCode !== 0 || stderr || trouble.test(stdout)) {
      this.#ledger.wrongAnswers.push(`${native}: ${JSON.stringify(answer)}`)
    }
  }

  #send(native: Native, details: object): Promise<Finished> {
    const { command = '', recorded } = this.#entries.get(native) ?? {}
    const ids = { session_id: this.#id, turn_id: this.#turn, prompt_id: this.#turn }
    const payload = { ...recorded, ...ids, tool_use_id: randomUUID(), ...details }
    this.#ledger.events++
    return this.#box.run(['/bin/sh', '-c', command], { input: JSON.stringify(payload) })
  }
}
