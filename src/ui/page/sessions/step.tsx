import type { ComponentChildren, VNode } from 'preact'
import { memo } from 'preact/compat'
import { count, plain } from '../../../core/text.ts'
import type { Step } from '../../shapes.ts'
import { clock, fullTime } from '../format.ts'
import { MemoryCard } from '../memories/card.tsx'
import { Badge } from '../parts.tsx'
import { Said } from '../text.tsx'
import { ChangeList } from './change.tsx'
import { describeStep } from './describe.ts'
import { isSameRow, type Row } from './rows.ts'

/** A timeline that has been open all day has thousands of rows, of which few change. */
export const StepRow = memo(RowView, (one, other) => isSameRow(one.row, other.row))

function RowView({ row: { steps, kind } }: { row: Row }): VNode {
  const [step] = steps
  if (kind === 'calls') {
    return (
      <Frame step={step} tone="minor">
        <Folded calls={steps} />
      </Frame>
    )
  }
  const { text, change, mentions, agent, cursor, tool, command, paths } = step
  const { tone, label, note, why } = describeStep(step)
  // The files of a change say what an edit's paths would.
  const showsCall = change ? command : (tool ?? command ?? paths)
  return (
    <Frame step={step} tone={tone}>
      <p class="label">
        <strong>{label}</strong>
        {note && <span class="quiet">{note}</span>}
        {agent && <Badge>{agent.type ?? agent.id}</Badge>}
      </p>
      {showsCall && <CallLine step={step} />}
      {text && <Said text={text} />}
      {why && <Said text={why} />}
      {change && <ChangeList change={change} />}
      {mentions.map(({ id, card, isReworded }) =>
        card ? (
          <MemoryCard key={id} card={card} place={cursor} isReworded={isReworded} />
        ) : (
          <p key={id} class="gone quiet">
            A memory that has since been forgotten.
          </p>
        ),
      )}
    </Frame>
  )
}

interface FrameProps {
  step: Step
  tone: string
  children: ComponentChildren
}

function Frame({ step: { at, agent }, tone, children }: FrameProps): VNode {
  return (
    <li class={`${tone} ${agent ? 'nested' : ''}`}>
      <time title={fullTime(at)}>{clock(at)}</time>
      <div class="step">{children}</div>
    </li>
  )
}

function Folded({ calls }: { calls: Step[] }): VNode {
  const tools = [...new Set(calls.map(({ tool }) => tool))].join(', ')
  const failed = calls.filter(({ status }) => status === 'failed').length
  return (
    <details>
      <summary>
        {count(calls.length, 'tool call')} · {tools}{' '}
        {failed > 0 && <Badge tone="warn">{failed} failed</Badge>}
      </summary>
      {calls.map((call) => (
        <CallLine key={call.cursor} step={call}>
          {call.type === 'CALL' && <Badge>no result</Badge>}
        </CallLine>
      ))}
    </details>
  )
}

function CallLine({ step, children }: { step: Step; children?: ComponentChildren }): VNode {
  const { type, tool, command, paths = [], status } = step
  return (
    <p class="call">
      <span class="quiet">{tool}</span>
      <code>{plain(command ?? paths.join(' '))}</code>
      {type === 'RESULT' && status === 'failed' && <Badge tone="warn">failed</Badge>}
      {children}
    </p>
  )
}
