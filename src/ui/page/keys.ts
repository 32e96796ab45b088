import { h } from './dom.ts'
import { button } from './parts.ts'

const SHORTCUTS = [
  ['1 2 3', 'Sessions, memories, health'],
  ['j k', 'Next and previous in the list'],
  ['/', 'Search memories'],
  ['r e p f', 'Read, edit, pin or forget the memory in focus'],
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
    if (key === 'Escape') target.blur()
    return
  }
  const item = target.closest('.item')
  if (key === 'j' || key === 'k') {
    const items = [...document.querySelectorAll<HTMLElement>('.item')]
    const index = item ? items.indexOf(item as HTMLElement) + (key === 'j' ? 1 : -1) : 0
    items[index]?.focus()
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

export function withKey<Control extends HTMLElement>(key: string, control: Control): Control {
  control.ariaKeyShortcuts = key
  return control
}

export function showKeys(): void {
  const rows = SHORTCUTS.flatMap(([keys, action]) => [
    h('dt', '', ...keys.split(' ').map((key) => h('kbd', '', key))),
    h('dd', '', action),
  ])
  const dialog: HTMLDialogElement = h(
    'dialog',
    { ariaLabel: 'Keys', onclose: () => dialog.remove() },
    h('h2', '', 'Keys'),
    h('dl', '', ...rows),
    button('Close', () => dialog.close()),
  )
  document.body.append(dialog)
  dialog.showModal()
}
