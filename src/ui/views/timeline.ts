import { relative } from 'node:path'
import type { SessionKey } from '../../core/sessions.ts'
import { checkpointsOf } from '../../plugins/checkpoints/context.ts'
import { listRequests, locateCalls, undoOf } from '../../plugins/checkpoints/review/calls.ts'
import { listChanged } from '../../plugins/checkpoints/review/files.ts'
import { findStatus } from '../../plugins/identity/accounts.ts'
import { Memories } from '../../plugins/memory/memories.ts'
import { idsOf } from '../../projects/index.ts'
import { describeProject } from '../../projects/list.ts'
import { type CallEntry, latestCursor, type Only, readSteps } from '../../sessions/read-project.ts'
import { openRecord } from '../../sessions/spool.ts'
import { isWithin } from '../../system/paths.ts'
import type { PageContext } from '../context.ts'
import type { Input } from '../inputs.ts'
import type { Change, Filter, Mention, Step, Timeline } from '../shapes.ts'
import { cardMaker } from './card.ts'
import { termsOfPrompt } from './matches.ts'
import { readTurnTexts } from './turn-texts.ts'

const ENTRIES_IN_PAGE = 200
const MOST_FILES = 50
const LONGEST_MENTION = 400

/** The first steps of a session after a cursor, or else the latest ones before one. */
export async function timeline(
  context: PageContext,
  { project, only, after, before, ...key }: Input<'timeline'>,
): Promise<Timeline> {
  const database = openRecord(context.store)
  // Taken first, so that whatever is written from now on comes after `last`.
  const end = before ?? latestCursor(database) + 1
  const part = { ...key, projectIds: idsOf(context.home, project) }
  const range = { after, before: end, limit: ENTRIES_IN_PAGE }
  const entries = readSteps(database, part, range, await narrowing(context, key, only))
  const steps = await toSteps(context, project, key, entries)

  const hasMore = entries.length === ENTRIES_IN_PAGE
  const cut = hasMore ? entries.at(after === undefined ? 0 : -1)?.cursor : undefined
  const covered =
    after === undefined
      ? { first: cut ?? Number.MIN_SAFE_INTEGER + 1, last: end - 1 }
      : { first: after + 1, last: cut ?? end - 1 }
  const isShown = (step: Step): boolean => only !== 'changes' || step.change !== undefined
  return { steps: steps.filter(isShown), ...covered, hasMore }
}

async function narrowing(
  context: PageContext,
  key: SessionKey,
  filter: Filter | undefined,
): Promise<Only | undefined> {
  if (filter === 'changes') return { requests: await listRequests(checkpointsOf(context), key) }
  return filter && { types: filter === 'stops' ? ['DENIED', 'ASKED'] : ['LOOKED'] }
}

async function toSteps(
  context: PageContext,
  project: string,
  key: SessionKey,
  entries: readonly CallEntry[],
): Promise<Step[]> {
  const { store } = context
  const changes = await findChanges(context, key, entries)
  const memories = new Memories(store, project)
  const turnTextOf = readTurnTexts(openRecord(store), memories, key)
  const toCard = cardMaker(memories, LONGEST_MENTION)
  const { folders } = describeProject(context.home, project)

  function shorten(path: string): string {
    const folder = folders.find((each) => isWithin(path, each))
    return folder ? relative(folder, path) || '.' : context.shortenPath(path)
  }

  function toStep({ request, ...entry }: CallEntry): Step {
    const { type, event, identity, agent, turn, status, at } = entry
    const isSaid = (type === 'PROMPT' && status !== 'blocked') || type === 'REPLY'
    const isRecall = type === 'LOOKED' && event === 'prompt'
    const said = !agent && ((isSaid && !entry.text) || isRecall) ? turnTextOf(turn) : {}
    const sought = termsOfPrompt(said.prompt ?? '')

    function mention(id: string): Mention {
      const memory = memories.find(id)
      if (!memory) return { id }
      return { id, card: toCard(memory, sought), isReworded: memories.isRewordedSince(id, at) }
    }

    const ownText = isSaid ? said[type === 'PROMPT' ? 'prompt' : 'reply'] : undefined
    const text = entry.text ?? (identity ? findStatus(store, identity)?.text : ownText)
    const ids = type === 'PROMPT' ? said.keptAs : entry.memories
    const mentions = (ids ?? []).map(mention)
    const paths = entry.paths?.map(shorten)
    return { ...entry, text, paths, mentions, change: changes.get(request) }
  }
  return entries.filter(({ type }) => type !== 'CAPTURED').map(toStep)
}

/** By the id of the event that announced the call. A call that is still running has none yet. */
async function findChanges(
  context: PageContext,
  key: SessionKey,
  entries: readonly CallEntry[],
): Promise<Map<unknown, Change>> {
  const requests = entries.flatMap(({ request }) => request ?? [])
  const changes = new Map<unknown, Change>()
  for (const located of await locateCalls(checkpointsOf(context), key, requests)) {
    const { id, request, lastSeq } = located.call
    if (lastSeq === null) continue
    const { files, refs } = listChanged(located)
    if (files.length + refs.length === 0) continue
    const listed = { files: files.slice(0, MOST_FILES), fileCount: files.length }
    changes.set(request, { id, ...listed, refs, undoneBy: undoOf(located) })
  }
  return changes
}
