import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { Card } from '../../shapes.ts'
import { call } from '../api.ts'
import { useFocusAtFirst } from '../hooks.ts'
import { neighbourOf } from '../keys.tsx'
import { useAction, useCall } from '../live.ts'
import { Badge, Button, Failure } from '../parts.tsx'
import { usePlace } from '../place.ts'
import { Said } from '../text.tsx'
import { type CardPlace, closeDraft, type Draft, drafts } from './drafts.ts'
import { Editor } from './editor.tsx'
import { Facts } from './facts.tsx'

interface CardProps {
  card: Card
  place: CardPlace
  /** Its text is no longer what the agent was told at this place. */
  isReworded?: boolean
}

/** One memory, which can be read, edited, superseded, pinned and forgotten where it stands. */
export function MemoryCard({ card, place, isReworded }: CardProps): VNode {
  const { project } = usePlace()
  const { id, pinned, supersededBy, isCut, marks } = card
  const target = { project, id }
  const element = useRef<HTMLElement>(null)
  const [isWhole, setIsWhole] = useState(false)
  const [isForgetting, setIsForgetting] = useState(false)
  const whole = useCall('memory', target, { enabled: isWhole })
  const draft = drafts.value.find(
    (each) => each.project === project && each.place === place && each.card.id === id,
  )
  const action = useAction((work: () => Promise<unknown>) => work())

  /** The button that was used is about to go, and the focus must not go with it. */
  function settle(change: () => void): void {
    element.current?.focus()
    change()
  }

  async function open(purpose: Draft['purpose']): Promise<void> {
    const base = await call('memory', target)
    drafts.value = [...drafts.value, { project, place, card, purpose, base, changes: {} }]
  }

  async function forget(): Promise<void> {
    await call('forget', target)
    const next = neighbourOf(element.current, 1) ?? neighbourOf(element.current, -1)
    next?.focus({ preventScroll: true })
  }

  const button = (label: string, shortcut: string, work: () => Promise<unknown>): VNode => (
    <Button
      look="plain"
      shortcut={shortcut}
      isBusy={action.isPending}
      onClick={() => action.mutate(work)}
    >
      {label}
    </Button>
  )

  const actions = (
    <div class="actions">
      {isCut && (
        <Button look="plain" shortcut="r" onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? 'Show less' : 'Read all'}
        </Button>
      )}
      {button('Edit', 'e', () => open('edit'))}
      {!supersededBy && button('Supersede', 's', () => open('supersede'))}
      {!supersededBy &&
        button(pinned ? 'Unpin' : 'Pin', 'p', () => call('edit', { ...target, pinned: !pinned }))}
      <Button look="plain" shortcut="f" onClick={() => setIsForgetting(true)}>
        Forget
      </Button>
    </div>
  )

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys work on the card that has the focus
    <article class="memory item" tabIndex={0} ref={element}>
      {draft ? (
        <Editor draft={draft} onClose={() => settle(() => closeDraft(draft))} />
      ) : (
        <>
          <Said text={(isWhole && whole.data?.text) || card.text} marks={marks} />
          <footer>
            <Facts memory={card}>{isReworded && <Badge tone="warn">changed since</Badge>}</Facts>
            {isForgetting ? (
              <ForgetQuestion
                isBusy={action.isPending}
                onForget={() => action.mutate(forget)}
                onKeep={() => settle(() => setIsForgetting(false))}
              />
            ) : (
              actions
            )}
          </footer>
          <Failure error={action.error ?? (isWhole && whole.error)} />
        </>
      )}
    </article>
  )
}

interface QuestionProps {
  isBusy: boolean
  onForget(): void
  onKeep(): void
}

function ForgetQuestion({ isBusy, onForget, onKeep }: QuestionProps): VNode {
  const keep = useFocusAtFirst<HTMLButtonElement>()
  return (
    <div class="actions confirm">
      <Button look="danger" isBusy={isBusy} onClick={onForget}>
        Forget for good
      </Button>
      <Button element={keep} onClick={onKeep}>
        Keep
      </Button>
    </div>
  )
}
