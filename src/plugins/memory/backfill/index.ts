import { isAbsolute } from 'node:path'
import { loadConfig } from '../../../config/index.ts'
import { isOff, isOffInSomeProject } from '../../../config/switches.ts'
import { messageOf } from '../../../core/errors.ts'
import type { Machine } from '../../../core/host.ts'
import { findPastProject } from '../../../projects/history.ts'
import { type SwitchScope, switchedOff } from '../../../projects/switches.ts'
import { inShortTransactions } from '../../../store/bulk.ts'
import type { Store } from '../../../store/store.ts'
import type { Home } from '../../../system/home.ts'
import { type Place, placeOf } from '../../../system/project.ts'
import { Memories } from '../memories.ts'
import { refusesCapture } from '../settings.ts'
import type { Turn } from '../turns.ts'
import { exchangesOf, storeExchange } from './exchanges.ts'
import { findTranscripts } from './find.ts'
import { Ledger } from './ledger.ts'
import { turnsOf, workspaceOf } from './read.ts'
import { withoutRewound } from './rewind.ts'
import { Skipped } from './skipped.ts'
import type { Row, Transcript } from './transcript.ts'

export interface BackfillOptions {
  home: Home
  store: Store
  machine: Machine
  /** Left out for every project. */
  projectId?: string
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
  /** The folders that were skipped, since they are gone and may have been such a checkout. */
  untraceable: Set<string>
  skipped: Skipped
  warnings: string[]
}

interface Chosen {
  transcript: Transcript
  workspace: string
  projectId: string
}

/** Remembers the turns in the transcripts that agents have left on this machine. */
export class Backfill {
  readonly #options: BackfillOptions
  readonly #ledger: Ledger
  readonly #tally: Backfilled = {
    added: 0,
    known: 0,
    forgotten: 0,
    read: 0,
    unchanged: 0,
    elsewhere: 0,
    switchedOff: new Set(),
    untraceable: new Set(),
    skipped: new Skipped(),
    warnings: [],
  }

  constructor(options: BackfillOptions) {
    this.#options = options
    this.#ledger = new Ledger(options.store)
  }

  async run(): Promise<Backfilled> {
    const chosen: Chosen[] = []
    for (const transcript of findTranscripts(this.#options.machine, this.#tally)) {
      const choice = await this.#choose(transcript)
      if (choice) chosen.push(choice)
    }
    const total = chosen.reduce((sum, { transcript }) => sum + transcript.size, 0)
    let done = 0
    for (const each of chosen) {
      const onRead = (bytes: number): void => this.#options.onProgress((done + bytes) / total)
      await this.#read(each, onRead)
      done += each.transcript.size
    }
    return this.#tally
  }

  /** Undefined for a transcript that is not to be read. */
  async #choose(transcript: Transcript): Promise<Chosen | undefined> {
    const { home, projectId: wanted } = this.#options
    const workspace = await this.#unlessUnreadable(transcript, workspaceOf(transcript))
    if (workspace === null) return undefined
    if (!workspace || !isAbsolute(workspace)) {
      this.#tally.skipped.add(transcript.path, 'nothing says which folder the session ran in')
      return undefined
    }
    const place = placeOf(workspace)
    const { id, isGuess } = await findPastProject(home, place, transcript.modified.getTime())
    if (wanted && wanted !== id) {
      this.#tally.elsewhere++
    } else if (this.#ledger.has(transcript)) {
      this.#tally.unchanged++
    } else if (isGuess && isOffInSomeProject(home, 'memory')) {
      this.#tally.untraceable.add(workspace)
    } else if (this.#mayCapture(place, { projectId: id })) {
      return { transcript, workspace, projectId: id }
    }
    return undefined
  }

  #mayCapture({ project, worktree }: Place, where: SwitchScope): boolean {
    const { home, machine } = this.#options
    const isRefused =
      isOff(switchedOff(home, { worktree, ...where }, machine.env.BELAY_OFF), 'memory') ||
      [project, worktree].some((checkout) =>
        refusesCapture(loadConfig(home, checkout).value.repository),
      )
    if (isRefused) this.#tally.switchedOff.add(worktree)
    return !isRefused
  }

  async #read(chosen: Chosen, onRead: (bytes: number) => void): Promise<void> {
    const { transcript, workspace, projectId } = chosen
    const rows = await this.#unlessUnreadable(transcript, withoutRewound(transcript.rows(onRead)))
    if (!rows) return
    this.#noteGaps(transcript, rows)
    const turns: Turn[] = []
    for (const { place, cwd, paths, ...turn } of turnsOf(rows, transcript, workspace)) {
      const isAllowed = this.#mayCapture(place, { projectId, cwd, tool: { paths } })
      // A turn that is not allowed counts as private, so that no follow-up is joined across it.
      turns.push({ ...turn, project: projectId, prompts: isAllowed ? turn.prompts : [] })
    }
    const memories = new Memories(this.#options.store, projectId)
    await inShortTransactions(memories.database, exchangesOf(memories, turns), (exchange) => {
      this.#tally[storeExchange(memories, exchange)]++
    })
    this.#ledger.add(transcript)
    this.#tally.read++
  }

  #noteGaps({ path }: Transcript, rows: readonly Row[]): void {
    const { skipped } = this.#tally
    if (rows.some((row) => typeof row === 'string')) {
      skipped.add(path, 'only the lines that are cut off or over 16 MB')
    }
    if (!rows.some((row) => typeof row === 'object' && (row.prompt || row.isSubagent))) {
      skipped.add(path, 'no prompt was found')
    }
  }

  /** One file that cannot be read must not hold back the rest. It gives null. */
  async #unlessUnreadable<Result>(
    { path }: Transcript,
    reading: Promise<Result>,
  ): Promise<Result | null> {
    try {
      return await reading
    } catch (error) {
      this.#tally.warnings.push(`${path} could not be read: ${messageOf(error)}`)
      return null
    }
  }
}
