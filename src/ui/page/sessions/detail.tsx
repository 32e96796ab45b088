import type { VNode } from 'preact'
import { Link } from 'wouter-preact'
import { isSameSession } from '../../../core/sessions.ts'
import { count } from '../../../core/text.ts'
import type { Filter } from '../../shapes.ts'
import { duration, fullTime } from '../format.ts'
import { useCall } from '../live.ts'
import { Failure, HostTag, Segments } from '../parts.tsx'
import { linkToSession, usePlace, useProjectLabel } from '../place.ts'
import { titleOf } from './list.tsx'
import { StateBadge } from './state.tsx'
import type { Where } from './steps.ts'
import { Timeline } from './timeline.tsx'

interface Choice {
  title: string
  shortcut: string
  only?: Filter
  /** What to say when there is nothing to show. */
  none: string
}

const CHOICES: [Choice, ...Choice[]] = [
  { title: 'All', shortcut: 'a', none: 'Nothing is recorded of this session.' },
  { title: 'Stops', shortcut: 'x', only: 'stops', none: 'Nothing was denied or asked about.' },
  {
    title: 'Changes',
    shortcut: 'c',
    only: 'changes',
    none: 'No call changed a file, as far as the checkpoints that are kept can tell.',
  },
  { title: 'Recalls', shortcut: 'm', only: 'recalls', none: 'Nothing was recalled.' },
]

export function Detail({ where }: { where: Where }): VNode {
  const { parameters, change } = usePlace()
  const { data: session, error } = useCall('session', where)
  const active = useCall('active', {}).data?.find(
    (each) => isSameSession(each, where) && each.project === where.project,
  )
  const choice = CHOICES.find(({ only }) => only === parameters.get('only')) ?? CHOICES[0]
  if (!session) {
    return (
      <section class="card detail">
        <header>
          <Failure error={error} />
        </header>
      </section>
    )
  }

  const { host, started, last, turns, elsewhere } = session
  return (
    <section class="card detail">
      <header>
        <div>
          <h2>{titleOf(session)}</h2>
          <p class="facts">
            <HostTag host={host} />
            <span title={fullTime(started)}>{duration(last - started)}</span>
            <span>{count(turns, 'prompt')}</span>
            {active && <StateBadge state={active.state} />}
            {elsewhere.map((project) => (
              <Elsewhere key={project} where={{ ...where, project }} />
            ))}
          </p>
        </div>
        <Segments
          label="Show"
          choices={CHOICES}
          chosen={choice}
          onChoose={({ only }) => change({ only })}
        />
      </header>
      <Timeline
        key={choice.title}
        where={{ ...where, only: choice.only }}
        none={choice.none}
        isWorking={active?.state === 'working'}
      />
    </section>
  )
}

function Elsewhere({ where }: { where: Where }): VNode {
  return (
    <Link class="link" href={linkToSession(where.project, where)}>
      Also worked in {useProjectLabel(where.project)}
    </Link>
  )
}
