// The steps of one session that have been read so far. They only grow, at either end.

import { type UseMutationResult, useMutation, useQuery } from '@tanstack/preact-query'
import type { SessionKey } from '../../../core/sessions.ts'
import type { Filter, Step, Timeline } from '../../shapes.ts'
import { call } from '../api.ts'
import { queries, REVISED_STEPS } from '../live.ts'

export interface Where extends SessionKey {
  project: string
  only?: Filter
}

interface Loaded extends Omit<Timeline, 'hasMore'> {
  hasEarlier: boolean
}

interface Steps {
  loaded?: Loaded
  error: unknown
  earlier: UseMutationResult<void, Error, void>
}

export function useSteps(where: Where): Steps {
  const queryKey = ['timeline', where]
  const known = (): Loaded | undefined => queries.getQueryData(queryKey)
  const update = (change: (loaded: Loaded) => Loaded): unknown =>
    queries.setQueryData<Loaded>(queryKey, (loaded) => loaded && change(loaded))

  async function readLatest(): Promise<Loaded> {
    const before = known()
    if (!before) {
      const { hasMore, ...page } = await call('timeline', where)
      return { ...page, hasEarlier: hasMore }
    }
    const pages: Timeline[] = []
    do {
      const after = pages.at(-1)?.last ?? endOfSettled(before)
      pages.push(await call('timeline', { ...where, after }))
    } while (pages.at(-1)?.hasMore)
    // Earlier steps may have been added or revised meanwhile.
    return pages.reduce(withPage, known() ?? before)
  }

  async function readEarlier(): Promise<void> {
    const page = await call('timeline', { ...where, before: known()?.first })
    update((loaded) => ({ ...withPage(loaded, page), hasEarlier: page.hasMore }))
  }

  /** Newest first, since those are the most likely to be in view. */
  async function readAgain({ signal }: { signal: AbortSignal }): Promise<null> {
    const { first = 0, last = -1 } = known() ?? {}
    for (let before = last + 1; before > first; ) {
      const page = await call('timeline', { ...where, before })
      if (signal.aborted) break
      before = Math.max(first, page.first)
      const steps = page.steps.filter(({ cursor }) => cursor >= first)
      update((loaded) => withPage(loaded, { ...page, steps, first: before }))
    }
    return null
  }

  const { data, error } = useQuery({ queryKey, queryFn: readLatest, gcTime: 0 })
  useQuery({ queryKey: [REVISED_STEPS, where], queryFn: readAgain, refetchInterval: false })
  return { loaded: data, error, earlier: useMutation({ mutationFn: readEarlier }) }
}

/** What a call changed is known only when its result comes or its turn ends, so it is read again. */
function endOfSettled({ steps, last }: Loaded): number {
  const turn = steps.at(-1)?.turn
  const open = steps.find((step) => step.type === 'CALL' && step.turn === turn)
  return open ? open.cursor - 1 : last
}

function withPage(loaded: Loaded, { steps, first, last }: Timeline): Loaded {
  const kept = (test: (cursor: number) => boolean): Step[] =>
    loaded.steps.filter(({ cursor }) => test(cursor))
  return {
    ...loaded,
    steps: [...kept((cursor) => cursor < first), ...steps, ...kept((cursor) => cursor > last)],
    first: Math.min(first, loaded.first),
    last: Math.max(last, loaded.last),
  }
}
