import type { Memory } from '../../../core/memory.ts'
import { clip, oneLine, plain } from '../../../core/text.ts'
import type { ListOptions } from '../../../terminal/limit.ts'
import { ago, columns, paint, print } from '../../../terminal/output.ts'
import { prettyCurrentProject } from '../../../terminal/project.ts'
import type { Memories } from '../memories.ts'
import { USER_WIDE } from '../memory.ts'
import { excerpt, search } from '../search/index.ts'
import { formatJson, toLine } from '../transfer/line.ts'
import { printAsJson } from './print.ts'
import { withMemories } from './with-memories.ts'

const EXCERPT_LENGTH = 200

export function find(query: string, { json, limit }: ListOptions): Promise<void> {
  return withMemories((memories) => {
    const found = search(memories, query, { limit }).map(({ memory }) => memory)
    if (json) printAsJson(found)
    else if (found.length > 0) printAll(found, query)
    else printNone(memories, 'No memory matches. Try other words, or `belay memory list`.')
  })
}

export function list({ json, limit, pinned }: ListOptions & { pinned?: boolean }): Promise<void> {
  return withMemories((memories) => {
    const found = memories.list({ limit: limit + 1, pinned })
    const shown = found.slice(0, limit)
    if (json) printAsJson(shown)
    else if (shown.length > 0) printAll(shown, '')
    else printNone(memories, 'Nothing is pinned. Pin a memory with `belay memory edit ID --pin`.')
    if (!json && found.length > limit) print(paint('dim', 'There are more. Raise --limit.'))
  })
}

export function show(id: string, { json }: { json?: boolean }): Promise<void> {
  return withMemories((memories) => {
    const memory = memories.get(id)
    if (json) return printAsJson(memory)
    const { text, ...details } = toLine(memory)
    const rows = Object.entries(details).map(([key, value]) => [
      paint('dim', oneLine(key)),
      oneLine(typeof value === 'string' ? value : formatJson(value)),
    ])
    print(...columns(rows), '', plain(String(text)))
  })
}

function printAll(memories: Memory[], query: string): void {
  for (const memory of memories) {
    const { id, at, host, kind, pinned, project } = memory
    const facts = [ago(at), host ?? kind, pinned && 'pinned', project === USER_WIDE && 'user-wide']
    const origin = clip(oneLine(facts.filter(Boolean).join(', ')), 80)
    print(
      `${paint('cyan', oneLine(id))}  ${paint('dim', origin)}`,
      `  ${oneLine(excerpt(memory, query, EXCERPT_LENGTH))}`,
    )
  }
}

function printNone(memories: Memories, whenThereAreOthers: string): void {
  if (memories.list({ limit: 1 }).length > 0) {
    print(whenThereAreOthers)
    return
  }
  print(
    `Nothing is remembered in ${prettyCurrentProject()} yet.`,
    'Save a note with `belay memory add`, or read past sessions with `belay memory backfill`.',
  )
}
