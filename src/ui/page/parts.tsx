import type { ComponentChildren, Ref, VNode } from 'preact'
import { messageOf } from '../../core/errors.ts'
import { MOST_LISTED } from '../shapes.ts'
import { ago, fullTime } from './format.ts'
import { now } from './live.ts'
import { useHosts, usePlace } from './place.ts'
import { Prose } from './text.tsx'

interface Parent {
  children?: ComponentChildren
}

interface ButtonProps extends Parent {
  onClick(): unknown
  look?: 'plain' | 'primary' | 'danger' | 'more'
  shortcut?: string
  /** It keeps the focus meanwhile, which a disabled button would lose. */
  isBusy?: boolean
  element?: Ref<HTMLButtonElement>
}

export function Button({ onClick, look, shortcut, isBusy, element, children }: ButtonProps): VNode {
  // The second click of a double click may land on a button that the first has put there.
  const handle = ({ detail }: MouseEvent): unknown => detail > 1 || isBusy || onClick()
  return (
    <button
      type="button"
      ref={element}
      class={look}
      aria-keyshortcuts={shortcut}
      aria-disabled={isBusy || undefined}
      onClick={handle}
    >
      {children}
    </button>
  )
}

interface SegmentsProps<Choice> {
  label: string
  choices: readonly Choice[]
  chosen: Choice
  onChoose(choice: Choice): void
}

export function Segments<Choice extends { title: string; shortcut?: string }>({
  label,
  choices,
  chosen,
  onChoose,
}: SegmentsProps<Choice>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map((choice) => (
        <button
          key={choice.title}
          type="button"
          aria-pressed={choice === chosen}
          aria-keyshortcuts={choice.shortcut}
          onClick={() => onChoose(choice)}
        >
          {choice.title}
        </button>
      ))}
    </fieldset>
  )
}

export function Badge({ tone = '', children }: Parent & { tone?: string }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>
}

export function HostTag({ host }: { host: string }): VNode {
  const { title, hue } = useHosts()(host)
  return <span class={`key ${hue}`}>{title}</span>
}

export function Ago({ at }: { at: number | string }): VNode {
  return <time title={fullTime(at)}>{ago(at, now.value)}</time>
}

export function Empty({ title, advice }: { title: string; advice: string }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>
        <Prose text={advice} />
      </p>
    </div>
  )
}

export function Failure({ error }: { error: unknown }): VNode | null {
  if (!error) return null
  return (
    <p class="failure" role="alert">
      <Prose text={messageOf(error)} />
    </p>
  )
}

export function Panel({ title, note, children }: Parent & { title: string; note?: string }): VNode {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <p class="quiet">{note}</p>}
      </header>
      {children}
    </section>
  )
}

/** Makes the view's list twice as long. */
export function ShowMore(): VNode {
  const { limit, change } = usePlace()
  if (limit === MOST_LISTED) return <p class="quiet more">The list ends at {MOST_LISTED}.</p>
  return (
    <Button look="more" onClick={() => change({ limit: String(2 * limit) })}>
      Show more
    </Button>
  )
}
