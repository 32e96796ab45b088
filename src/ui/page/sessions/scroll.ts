import type { RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Step } from '../../shapes.ts'

const SLACK_PX = 24
/** What the person has opened, and would not want scrolled away. */
const IN_USE = '.editor, .confirm, details[open]'

interface Following {
  pane: RefObject<HTMLDivElement>
  /** Steps have come that the pane did not scroll to. */
  hasUnseen: boolean
  onScroll(): void
  showLatest(): void
}

/** Keeps a pane at its latest step while the person leaves it there, and otherwise holds it still. */
export function useFollowing(steps: readonly Step[]): Following {
  const pane = useRef<HTMLDivElement>(null)
  const [hasUnseen, setHasUnseen] = useState(false)
  // Measured while rendering, which is before the new steps are in the pane.
  const distance = distanceToEnd(pane.current)
  const follows = distance < SLACK_PX && !isInUse(pane.current)

  function showLatest(): void {
    pane.current?.scrollTo(0, pane.current.scrollHeight)
  }
  function onScroll(): void {
    if (distanceToEnd(pane.current) < SLACK_PX) setHasUnseen(false)
  }

  useLayoutEffect(() => {
    const element = pane.current
    element?.scrollBy(0, distanceToEnd(element) - distance)
  }, [steps[0]?.cursor])
  useLayoutEffect(() => {
    if (follows) showLatest()
    setHasUnseen(distanceToEnd(pane.current) >= SLACK_PX)
  }, [steps.at(-1)?.cursor])

  return { pane, hasUnseen, onScroll, showLatest }
}

function distanceToEnd(pane: HTMLElement | null): number {
  return pane ? pane.scrollHeight - pane.clientHeight - pane.scrollTop : 0
}

function isInUse(pane: HTMLElement | null): boolean {
  if (!pane) return false
  const { top } = pane.getBoundingClientRect()
  return [...pane.querySelectorAll(IN_USE)].some(
    (each) => each.getBoundingClientRect().bottom > top,
  )
}
