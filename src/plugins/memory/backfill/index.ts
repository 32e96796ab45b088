import { isAbsolute } from 'node:path'
import { refusesCapture } from '../../../config/index.ts'
import { isOff, switchedOff } from '../../../config/switches.ts'
import { messageOf } from '../../../core/errors.ts'
import type { Machine } from '../../../core/host.ts'
import { fields } from '../../../core/json.ts'
import type { Store } from '../../../store/store.ts'
import type { Home } from '../../../system/home.ts'
import { type Place, placeOf } from '../../../system/project.ts'
import { Memories } from '../memories.ts'
import { USER_WIDE } from '../memory.ts'
import { Batches } from '../transfer/batches.ts'
import { memoryOfTurn } from '../turns.ts'
import { findTranscripts, type Transcript } from './find.ts'
import { Ledger } from './ledger.ts'
import { turnsOf, workspaceOf } from './read.ts'

export interface BackfillOptions {
  home: Home
  store: Store
  machine: Machine
  /** Left out for every project. */
  project?: string
  onProgress: (share: number) => void
}

export interface Backfilled {
  added: number
  known: number
  forgotten: number
  /** Counts of transcripts. */
  read: number
  unchanged: number
  elsewhere: number
  /** The checkouts that were skipped, since memory or capture is off in them. */
  switchedOff: Set<string>
  warnings: string[]
}

interface Chosen {
  transcript: Transcript
  workspace: string
}

/** Remembers the turns in the transcripts that agents have left on this machine. */
export class Backfill {
  readonly #options: BackfillOptions
  readonly #ledger: Ledger
  readonly #batches: Batches
  readonly #tally: Backfilled = {
    added: 0,
    known: 0,
    forgotten: 0,
    read: 0,
    unchanged: 0,
    elsewhere: 0,
    switchedOff: new Set(),
    warnings: [],
  }

  constructor(options: BackfillOptions) {
    this.#options = options
    this.#ledger = new Ledger(options.store)
    const memories = new Memories(options.store, options.project ?? USER_WIDE)
    this.#batches = new Batches(memories, ({ result }) => this.#tally[result]++)
  }

  async run(): Promise<Backfilled> {
    const chosen: Chosen[] = []
    for (const transcript of findTranscripts(this.#options.machine, this.#tally.warnings)) {
      const workspace = await this.#unlessUnreadable(() => workspaceOf(transcript))
      if (workspace && this.#isWanted(transcript, workspace)) chosen.push({ transcript, workspace })
    }
    const total = chosen.reduce((sum, { transcript }) => sum + transcript.size, 0)
    let done = 0
    for (const each of chosen) {
      const onRead = (bytes: number): void => this.#options.onProgress((done + bytes) / total)
      await this.#unlessUnreadable(() => this.#read(each, onRead))
      done += each.transcript.size
    }
    await this.#batches.flush()
    return this.#tally
  }

  #isWanted(transcript: Transcript, workspace: string): boolean {
    if (!isAbsolute(workspace)) return false
    const place = placeOf(workspace)
    const { project = place.project } = this.#options
    if (project !== place.project) this.#tally.elsewhere++
    else if (this.#ledger.has(transcript)) this.#tally.unchanged++
    else return this.#mayCapture(place)
    return false
  }

  #mayCapture({ project, worktree }: Place): boolean {
    const { home, machine } = this.#options
    const isRefused =
      isOff(switchedOff(home, [project], machine.env.BELAY_OFF), 'memory') ||
      [project, worktree].some((checkout) => refusesCapture(home, checkout))
    if (isRefused) this.#tally.switchedOff.add(worktree)
    return !isRefused
  }

  async #read({ transcript, workspace }: Chosen, onRead: (bytes: number) => void): Promise<void> {
    for await (const { worktree, ...turn } of turnsOf(transcript, workspace, onRead)) {
      if (!this.#mayCapture({ project: turn.project, worktree })) continue
      const memory = await memoryOfTurn(turn)
      if (memory) await this.#batches.add(memory)
    }
    await this.#batches.flush()
    this.#ledger.add(transcript)
    this.#tally.read++
  }

  /** One file that cannot be read must not hold back the rest. A fault of the store does. */
  async #unlessUnreadable<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work()
    } catch (error) {
      if (!fields(error).syscall) throw error
      this.#tally.warnings.push(`A transcript could not be read: ${messageOf(error)}`)
      return undefined
    }
  }
}
