import type { RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'

/** For a list whose order changes: a browser takes the focus from an element that is moved. */
export function useKeptFocus(): void {
  const focused = document.activeElement
  useLayoutEffect(() => {
    const isLost = document.activeElement === document.body
    if (isLost && focused instanceof HTMLElement) focused.focus({ preventScroll: true })
  })
}

/** A ref whose element takes the focus when it appears. */
export function useFocusAtFirst<Element extends HTMLElement>(): RefObject<Element> {
  const element = useRef<Element>(null)
  useLayoutEffect(() => element.current?.focus(), [])
  return element
}

/** A ref, and the width of its element, which is 0 until it has been laid out. */
export function useWidth(): [RefObject<HTMLDivElement>, number] {
  const element = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(element.current?.clientWidth ?? 0))
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])
  return [element, width]
}
