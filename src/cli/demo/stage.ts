import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { EventName } from '../../core/events.ts'
import type { Host, Reply } from '../../core/host.ts'
import { type EventFields, sampleEvent } from '../../core/sample.ts'
import { runHookCommand } from '../../doctor/round-trip.ts'
import { homeAt } from '../../system/home.ts'
import { builtFile } from '../../system/package.ts'
import { indented, paint, print } from '../../terminal/output.ts'

/** A throwaway home with Belay set up in it, where the demo plays the agents' parts. */
export class Stage {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-demo-')))
  readonly #home = homeAt(join(this.#root, '.belay'))
  readonly #env = { PATH: process.env.PATH, HOME: this.#root, BELAY_HOME: this.#home.root }

  /** Runs a program in one of the stage's folders. */
  run(folder: string, program: string, ...args: string[]): string {
    const cwd = join(this.#root, folder)
    mkdirSync(cwd, { recursive: true })
    return execFileSync(program, args, { cwd, env: this.#env, encoding: 'utf8', stdio: 'pipe' })
  }

  belay(folder: string, ...args: string[]): string {
    return this.run(folder, process.execPath, builtFile('belay.cjs'), ...args)
  }

  /** Like `belay`, and shows the command and what it prints. */
  show(folder: string, ...args: string[]): void {
    const printed = this.belay(folder, ...args).trimEnd()
    print(`  You run: belay ${args.join(' ')}`, '', indented(printed, '  '))
  }

  read(path: string): string {
    return readFileSync(join(this.#root, path), 'utf8')
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.#root, path)), { recursive: true })
    writeFileSync(join(this.#root, path), content)
  }

  /** Sends an event through the host's real entry, and returns what the host is told. */
  async send(
    host: Host,
    folder: string,
    name: EventName,
    sketch: EventFields,
  ): Promise<string | undefined> {
    const cwd = join(this.#root, folder)
    const event = sampleEvent(name, {
      id: randomUUID(),
      session: `${folder}-${host.id}`,
      cwd,
      ...sketch,
    })
    return wordsIn(await runHookCommand(this.#home, host, event, this.#env))
  }

  /** Like `send`, and shows both sides. */
  async play(
    host: Host,
    folder: string,
    name: 'prompt' | 'pre-tool',
    sketch: EventFields,
  ): Promise<void> {
    const deed =
      name === 'prompt' ? `is asked: ${sketch.prompt}` : `wants to run: ${sketch.command}`
    print(`  ${paint('cyan', host.title)}, in ${folder}, ${deed}`)
    const told = await this.send(host, folder, name, sketch)
    print(
      told
        ? `    It is told:\n${indented(told, '    │ ')}`
        : paint('dim', '    It is told nothing.'),
    )
  }

  async start(host: Host, folder: string): Promise<void> {
    const told = await this.send(host, folder, 'session-start', {})
    print(`  ${paint('cyan', host.title)} starts, and is told:`, indented(told ?? '', '    │ '))
  }

  clear(): void {
    this.belay('.', 'uninstall')
    rmSync(this.#root, { recursive: true, force: true })
  }
}

/** The words for the model, whatever the host's dialect: the longest string that is not for the person. */
function wordsIn({ stdout }: Reply): string | undefined {
  let longest: string | undefined
  JSON.parse(stdout || '{}', (key, value: unknown) => {
    if (key === 'systemMessage') return undefined
    if (typeof value === 'string' && value.length > (longest?.length ?? 0)) longest = value
    return value
  })
  return longest
}
