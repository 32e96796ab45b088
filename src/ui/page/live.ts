// Keeps what is on screen in step with the store.

import { signal } from '@preact/signals'
import {
  QueryClient,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/preact-query'
import type { CallName, Sent } from '../inputs.ts'
import type { Answers, Pulse } from '../shapes.ts'
import { call } from './api.ts'

/** For what changes with the time alone, such as "5 min ago" or an agent that has gone silent. */
const TICK_MS = 15_000
const RETRY_MS = 1000

const FOLLOW_CURSOR: CallName[] = ['active', 'sessions', 'session', 'timeline']
const FOLLOW_REVISION: CallName[] = [...FOLLOW_CURSOR, 'memories', 'overview']

/** The key of the query that reads again the steps on screen. */
export const REVISED_STEPS = 'revised steps'

export const queries = new QueryClient({
  // The server is on this machine, so it does not matter whether the browser is online.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchInterval: TICK_MS },
    mutations: { networkMode: 'always' },
  },
})

export const now = signal(Date.now())
/** Why the page is not following, while it is not. */
export const outage = signal<unknown>()
let seen: Pulse = { cursor: 0, revision: '' }

export async function start(): Promise<void> {
  seen = await call('pulse', {})
  queries.setQueryData(['overview', {}], await call('overview', {}))
  setInterval(() => {
    now.value = Date.now()
  }, TICK_MS)
}

export async function follow(): Promise<never> {
  for (;;) {
    try {
      await refresh(await call('pulse', { seen }))
      outage.value = undefined
    } catch (error) {
      outage.value = error
      await new Promise((resume) => setTimeout(resume, RETRY_MS))
    }
  }
}

async function refresh(pulse: Pulse): Promise<void> {
  const isRevised = pulse.revision !== seen.revision
  if (!isRevised && pulse.cursor === seen.cursor) return
  seen = pulse
  // A long timeline takes a while to read again, and new steps must not wait for that.
  if (isRevised) queries.invalidateQueries({ queryKey: [REVISED_STEPS] })
  const names = isRevised ? FOLLOW_REVISION : FOLLOW_CURSOR
  await Promise.all(names.map((name) => queries.invalidateQueries({ queryKey: [name] })))
}

export function useCall<Name extends CallName>(
  name: Name,
  input: Sent<Name>,
  options?: Partial<UseQueryOptions<Answers[Name]>>,
): UseQueryResult<Answers[Name]> {
  return useQuery({ queryKey: [name, input], queryFn: () => call(name, input), ...options })
}

/** Work that changes the store. It is pending until the page shows the change. */
export function useAction<Result, Given = void>(
  work: (given: Given) => Promise<Result>,
  onSuccess?: (result: Result) => void,
): UseMutationResult<Result, Error, Given> {
  async function mutationFn(given: Given): Promise<Result> {
    const result = await work(given)
    await refresh(await call('pulse', {}))
    return result
  }
  return useMutation({ mutationFn, onSuccess })
}
