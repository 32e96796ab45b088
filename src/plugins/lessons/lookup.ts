import { basename } from 'node:path'
import type { Tool } from '../../core/events.ts'
import type { Database } from '../../store/database.ts'
import type { Store } from '../../store/store.ts'
import { Memories } from '../memory/memories.ts'
import { type Memory, SEVERITIES } from '../memory/memory.ts'
import { type Action, isTriggered, writtenBy } from './actions.ts'

const MOST_LESSONS = 2000

const cache = new WeakMap<Database, { version: string; byProject: Map<string, Memory[]> }>()

/** The project's lessons. Every tool call asks, so they are read again only after a write. */
export function lessonsOf(store: Store, project: string): Memory[] {
  const memories = new Memories(store, project)
  const { database } = memories
  const version = JSON.stringify(database.get('SELECT total_changes(), * FROM pragma_data_version'))
  const known = cache.get(database)
  const byProject = known?.version === version ? known.byProject : new Map<string, Memory[]>()
  const lessons = byProject.get(project) ?? memories.list({ kind: 'lesson', limit: MOST_LESSONS })
  cache.set(database, { version, byProject: byProject.set(project, lessons) })
  return lessons
}

/** Gravest first. One with a trigger applies by that alone; any other by what it talks about. */
export function applying(
  lessons: readonly Memory[],
  tool: Tool,
  actions: readonly Action[],
): Memory[] {
  const files = actions.length > 0 ? writtenBy(tool).map((path) => basename(path)) : []
  const applies = ({ when, text }: Memory): boolean =>
    when
      ? isTriggered(when, tool, actions)
      : actions.some(({ about }) => about.test(text)) ||
        files.some((file) => file.length > 3 && text.includes(file))
  const rank = ({ severity = 'medium' }: Memory): number => SEVERITIES.indexOf(severity)
  return lessons.filter(applies).sort((a, b) => rank(b) - rank(a))
}
