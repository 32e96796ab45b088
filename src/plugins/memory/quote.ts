import type { Memory } from '../../core/memory.ts'
import { clip, oneLine, plain } from '../../core/text.ts'
import { citation } from './present.ts'
import { redactMemory } from './scrub.ts'

const ROOM = 12_000
const LONGEST_DETAILS = 600
const LINE_START = /^/gm

/** Each memory under its citation. Every line of its text is quoted, so none can pose as one. */
export function quoteAll(memories: readonly Memory[], offset: number): string[] {
  const share = Math.floor(ROOM / memories.length)
  return memories.map(redactMemory).flatMap((memory) => {
    const rest = memory.text.slice(offset)
    const shown = clip(rest, share)
    const next = offset + shown.length - '…'.length
    const cut = shown === rest ? [] : [`Cut here. For the rest, fetch it with offset ${next}.`]
    return [
      `${citation(memory)} ${detailsOf(memory)}`,
      plain(shown).replace(LINE_START, '> '),
      ...cut,
    ]
  })
}

function detailsOf({
  kind,
  supersededBy,
  pinned,
  severity,
  when,
  agent,
  branch,
  files,
}: Memory): string {
  const details = {
    kind,
    superseded_by: supersededBy,
    pinned,
    severity,
    when,
    agent,
    branch,
    files,
  }
  return clip(oneLine(JSON.stringify(details)), LONGEST_DETAILS)
}
