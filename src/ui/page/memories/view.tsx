import { keepPreviousData } from '@tanstack/preact-query'
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useKeptFocus } from '../hooks.ts'
import { useCall } from '../live.ts'
import { Empty, Failure, Segments, ShowMore } from '../parts.tsx'
import { usePlace } from '../place.ts'
import { MemoryCard } from './card.tsx'
import { drafts } from './drafts.ts'

const TYPING_PAUSE_MS = 120

const SHELVES = [
  {
    title: 'All',
    filter: {},
    advice: 'Finished turns are kept as you work. `belay memory add` saves a note.',
  },
  {
    title: 'Notes',
    filter: { kind: 'note' },
    advice: 'Save one with `belay memory add`, or ask an agent to remember something.',
  },
  {
    title: 'Lessons',
    filter: { kind: 'lesson' },
    advice:
      'A lesson stops an agent before it repeats a mistake. Save one with `belay lesson add`.',
  },
  {
    title: 'Turns',
    filter: { kind: 'turn' },
    advice: 'A prompt and its reply are kept when an agent finishes a turn.',
  },
  {
    title: 'Pinned',
    filter: { pinned: true },
    advice: 'Each new session starts with the eight newest memories that are pinned.',
  },
] as const

export function MemoriesView(): VNode {
  useKeptFocus()
  const { project, limit, parameters, change } = usePlace()
  const typed = parameters.get('query') ?? ''
  const query = useAfterPause(typed)
  const shelf = SHELVES.find(({ title }) => title === parameters.get('shelf')) ?? SHELVES[0]
  const { data, error } = useCall(
    'memories',
    { project, limit, query, ...shelf.filter },
    { placeholderData: keepPreviousData },
  )
  const found = data?.items ?? []
  const beingEdited = drafts.value
    .filter((draft) => draft.project === project && draft.place === 'list')
    .map(({ card }) => card)
    .filter((card) => !found.some(({ id }) => id === card.id))

  return (
    <div class="column">
      <div class="tools">
        <input
          type="search"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Search memories and lessons"
          value={typed}
          onInput={(event) => change({ query: event.currentTarget.value })}
        />
        <Segments
          label="Kind"
          choices={SHELVES}
          chosen={shelf}
          onChoose={({ title }) => change({ shelf: title })}
        />
      </div>
      {!data && <Failure error={error} />}
      <div class="memories">
        {[...beingEdited, ...found].map((card) => (
          <MemoryCard key={`${card.project} ${card.id}`} card={card} place="list" />
        ))}
      </div>
      {data?.hasMore && <ShowMore />}
      {data?.items.length === 0 &&
        (query ? (
          <Empty
            title="Nothing matches"
            advice="Try other words, another kind or another project."
          />
        ) : (
          <Empty title="Nothing here yet" advice={shelf.advice} />
        ))}
    </div>
  )
}

function useAfterPause(text: string): string {
  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const pause = setTimeout(() => setSettled(text), TYPING_PAUSE_MS)
    return () => clearTimeout(pause)
  }, [text])
  return settled
}
