// What `belay doctor` finds. Here, because the page reads it too and has none of Node's types.

/** Something that is wrong, with what to do about it. */
export interface Problem {
  problem: string
  remedy: string
}

export interface HostHealth {
  id: string
  title: string
  installed: boolean
  wired: boolean
  /** It has Belay's entries, but not all that this version registers. */
  isOutdated?: boolean
  /** It is wired by Belay's own plugin, and not by `belay init`. */
  byPlugin?: boolean
  /** Null for a host that has no trust step. */
  trusted: boolean | null
  lastSeen: string | null
  /** How long the registered command took to answer. Null if it did not, or is not wired. */
  roundTripMs: number | null
  /** By plugin, what it cannot do here. */
  gaps: Record<string, string[]>
  problems: Problem[]
}
