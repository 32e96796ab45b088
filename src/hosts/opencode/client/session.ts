import type { Variables } from '../../../core/answers.ts'
import type { ClientFacts } from '../../in-process/contract.ts'
import type { BusEvent, UserMessage } from './api.ts'

export interface Turn {
  message: UserMessage
  prompt: string
  reply?: string
  isOpen: boolean
  /** The error of its latest request. */
  failure?: BusEvent
  /** Belay's continuation, which comes back as a prompt. */
  continuation?: string
}

/** What the client remembers of one of OpenCode's sessions. */
export class Session {
  readonly id: string
  /** Set in a subagent. */
  readonly root: Session | undefined
  turn: Turn | undefined
  env: Variables = {}
  /** Context that no message holds yet. */
  readonly waiting: string[] = []
  /** The calls that were let through and have not been reported as finished. */
  readonly running = new Set<string>()
  stepCalledTool = false
  isCompacting = false
  /** Until an automatic one is seen: a session that opens with a compaction was asked for it. */
  isCompactionManual = true
  /** The end of the work that OpenCode did not wait for. */
  settled: Promise<unknown> = Promise.resolve()

  constructor(id: string, parent?: Session) {
    this.id = id
    this.root = parent?.root ?? parent
  }

  enqueue(work: () => Promise<void>): void {
    this.settled = this.settled.then(work).catch(() => undefined)
  }

  facts(): ClientFacts {
    const message = this.turn?.message
    return {
      session: this.id,
      root: this.root?.id,
      agent: message?.agent,
      model: message?.model.modelID,
      turn: message?.id,
    }
  }
}
