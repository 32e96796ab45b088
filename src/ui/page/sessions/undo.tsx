import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { count, plain } from '../../../core/text.ts'
import type { Sent } from '../../inputs.ts'
import type { Change, UndoPlan } from '../../shapes.ts'
import { call } from '../api.ts'
import { useFocusAtFirst } from '../hooks.ts'
import { useAction } from '../live.ts'
import { Badge, Button, Failure } from '../parts.tsx'

const MOST_LINES = 40

type Request = Sent<'undo'>

/** As `belay undo` does, it shows the plan, asks, and then takes only the steps that it showed. */
export function Undo({ change: { id, undoneBy } }: { change: Change }): VNode {
  const undo = useAction(async (request: Request) => ({
    request,
    plan: await call('undo', request),
  }))
  const { isPending, mutate, data } = undo
  const isAsking = data !== undefined && !data.request.agreed
  const main = useRef<HTMLButtonElement>(null)

  /** The question's buttons are about to go, and the focus must not go with them. */
  function answer(request?: Request): void {
    main.current?.focus()
    if (request) mutate(request)
    else undo.reset()
  }

  return (
    <>
      <footer>
        <span class="facts">
          <span>Call {id}</span>
          {undoneBy && <Badge tone="note">undone</Badge>}
        </span>
        <div class="actions">
          <Button
            look="plain"
            element={main}
            isBusy={isPending}
            onClick={() => mutate({ id: undoneBy ?? id })}
          >
            {undoneBy ? 'Redo' : 'Undo'}
          </Button>
          {!undoneBy && (
            <Button look="plain" isBusy={isPending} onClick={() => mutate({ id, isTurn: true })}>
              Undo the turn
            </Button>
          )}
        </div>
      </footer>
      <Failure error={undo.error} />
      {isAsking && <Question {...data} onAnswer={answer} />}
      {data && !isAsking && <Outcome plan={data.plan} />}
    </>
  )
}

interface QuestionProps {
  request: Request
  plan: UndoPlan
  /** With the next request, or with none to cancel. */
  onAnswer(request?: Request): void
}

function Question({ request, plan, onAnswer }: QuestionProps): VNode {
  const cancel = useFocusAtFirst<HTMLButtonElement>()
  const { changes, warning, extent } = plan
  const lines = changes.slice(0, MOST_LINES)
  return (
    <div class="plan confirm">
      {changes.length === 0 && <p>No file can be put back.</p>}
      {warning && <p>{warning}</p>}
      {lines.map(({ path, action }) => (
        <p key={path}>
          <span class={`action ${action}`}>{action}</span> <code>{plain(path)}</code>
        </p>
      ))}
      {changes.length > lines.length && (
        <p>and {count(changes.length - lines.length, 'more file')}</p>
      )}
      <Remainder plan={plan} onName={(name) => onAnswer({ ...request, names: [name] })} />
      <div class="actions">
        {changes.length > 0 && (
          <Button look="primary" onClick={() => onAnswer({ ...request, agreed: extent })}>
            Put back {count(changes.length, 'file')}
          </Button>
        )}
        <Button element={cancel} onClick={() => onAnswer()}>
          Cancel
        </Button>
      </div>
    </div>
  )
}

function Outcome({ plan }: { plan: UndoPlan }): VNode {
  const { changes, id } = plan
  return (
    <div class="plan" role="status">
      {id ? (
        <p>
          Put back {count(changes.length, 'file')}. The agent is told at its next event, and{' '}
          <code>belay undo {id}</code> takes this back.
        </p>
      ) : (
        <p>Nothing was changed.</p>
      )}
      <Remainder plan={plan} />
    </div>
  )
}

/** What an undo does not do. */
function Remainder({ plan, onName }: { plan: UndoPlan; onName?(name: string): void }): VNode {
  const { left, git } = plan
  return (
    <>
      {left.slice(0, MOST_LINES).map(({ path, cause, reason }) => (
        <p key={path}>
          <span class="action left">leave</span> <code>{plain(path)}</code>{' '}
          <span class="quiet">{reason}</span>{' '}
          {cause === 'unsure' && onName && (
            <Button look="plain" onClick={() => onName(path)}>
              Undo this file
            </Button>
          )}
        </p>
      ))}
      {left.length > MOST_LINES && <p>and {count(left.length - MOST_LINES, 'more file')} left</p>}
      {git.length > 0 && (
        <>
          <p>Belay does not write to your repository. To put its branches and stashes back, run:</p>
          <pre>{plain(git.join('\n'))}</pre>
        </>
      )}
    </>
  )
}
