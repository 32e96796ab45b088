// Open edits live outside the cards, so that neither a search nor another view can drop one.

import { signal } from '@preact/signals'
import type { Card, Editable } from '../../shapes.ts'

/** Where a card is: in the list of memories, or at the step with this cursor. */
export type CardPlace = 'list' | number

export interface Draft {
  project: string
  place: CardPlace
  card: Card
  purpose: 'edit' | 'supersede'
  /** The version that the person has seen. */
  base: Editable
  /** Only what the person changed, so that another's change of a different field stays. */
  changes: Partial<Pick<Editable, 'text' | 'when' | 'severity'>>
}

export const drafts = signal<readonly Draft[]>([])

export function closeDraft(draft: Draft): void {
  drafts.value = drafts.value.filter((each) => each !== draft)
}

addEventListener('beforeunload', (event) => {
  if (drafts.value.some(({ changes }) => Object.keys(changes).length > 0)) event.preventDefault()
})
