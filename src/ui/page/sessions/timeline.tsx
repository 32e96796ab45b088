import { Fragment, type VNode } from 'preact'
import { day } from '../format.ts'
import { Button, Failure } from '../parts.tsx'
import { isSameDay, rowsOf } from './rows.ts'
import { useFollowing } from './scroll.ts'
import { StepRow } from './step.tsx'
import { useSteps, type Where } from './steps.ts'

interface TimelineProps {
  where: Where
  /** What to say when there are no steps. */
  none: string
  isWorking: boolean
}

export function Timeline({ where, none, isWorking }: TimelineProps): VNode {
  const { loaded, error, earlier } = useSteps(where)
  const steps = loaded?.steps ?? []
  const { pane, hasUnseen, onScroll, showLatest } = useFollowing(steps)
  const rows = rowsOf(steps, isWorking)

  return (
    <div class="pane" ref={pane} onScroll={onScroll}>
      {!loaded && <Failure error={error} />}
      {loaded?.hasEarlier && (
        <Button look="more" isBusy={earlier.isPending} onClick={() => earlier.mutate()}>
          Show earlier steps
        </Button>
      )}
      <Failure error={earlier.error} />
      {loaded && !loaded.hasEarlier && rows.length === 0 && <p class="quiet none">{none}</p>}
      <ol class="timeline">
        {rows.map((row, index) => {
          const [step] = row.steps
          const previous = rows[index - 1]?.steps[0]
          return (
            <Fragment key={step.cursor}>
              {!(previous && isSameDay(previous, step)) && <li class="day">{day(step.at)}</li>}
              <StepRow row={row} />
            </Fragment>
          )
        })}
      </ol>
      {hasUnseen && (
        <div class="unseen">
          <Button look="primary" onClick={showLatest}>
            New steps ↓
          </Button>
        </div>
      )}
    </div>
  )
}
