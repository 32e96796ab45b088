import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { Button } from './parts.tsx'

const SHORTCUTS = [
  ['1 2 3', 'Sessions, memories, health'],
  ['j k', 'Next and previous in the list'],
  ['a x c m', 'All of a session, or only its stops, changes or recalls'],
  ['/', 'Search memories'],
  ['r e s p f', 'Read, edit, supersede, pin or forget the memory in focus'],
  ['Esc', 'Leave a field or a dialog'],
  ['t', 'Light or dark'],
  ['?', 'This list'],
] as const

/** A key works the control that names it in `aria-keyshortcuts`, in the focused item or outside all. */
export function onKey(event: KeyboardEvent): void {
  const { key, target, ctrlKey, metaKey, altKey } = event
  if (ctrlKey || metaKey || altKey || !(target instanceof HTMLElement)) return
  if (target.closest('dialog')) return
  if (target.matches('input, textarea, select')) {
    if (key !== 'Escape') return
    // Or the browser would also empty a search box.
    event.preventDefault()
    target.blur()
    return
  }
  const item = target.closest<HTMLElement>('.item')
  if (key === 'j' || key === 'k') {
    neighbourOf(item, key === 'j' ? 1 : -1)?.focus()
    return
  }
  const control = [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')].find(
    (each) => each.ariaKeyShortcuts === key && [item, null].includes(each.closest('.item')),
  )
  if (!control) return
  event.preventDefault()
  control.focus()
  control.click()
}

/** Without an item to start from, the first one. */
export function neighbourOf(item: HTMLElement | null, step: 1 | -1): HTMLElement | undefined {
  const items = [...document.querySelectorAll<HTMLElement>('.item')]
  return items[item ? items.indexOf(item) + step : 0]
}

export function KeysButton(): VNode {
  const dialog = useRef<HTMLDialogElement>(null)
  return (
    <>
      <Button look="plain" shortcut="?" onClick={() => dialog.current?.showModal()}>
        Keys
      </Button>
      <dialog ref={dialog} aria-label="Keys">
        <h2>Keys</h2>
        <dl>
          {SHORTCUTS.map(([keys, action]) => (
            <div key={keys}>
              <dt>
                {keys.split(' ').map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{action}</dd>
            </div>
          ))}
        </dl>
        <Button onClick={() => dialog.current?.close()}>Close</Button>
      </dialog>
    </>
  )
}
