import type { VNode } from 'preact'
import { Link } from 'wouter-preact'
import { isSameSession, type SessionKey } from '../../../core/sessions.ts'
import type { Active, Page, Session } from '../../shapes.ts'
import { useKeptFocus } from '../hooks.ts'
import { useCall } from '../live.ts'
import { Ago, Badge, HostTag, ShowMore } from '../parts.tsx'
import { linkToSession, usePlace, useProjectLabel } from '../place.ts'
import { StateBadge } from './state.tsx'

export function titleOf({ title, session }: Pick<Session, 'title' | 'session'>): string {
  return title ?? `Session ${session.slice(0, 8)}`
}

interface ListProps {
  page: Page<Session>
  chosen?: SessionKey
}

/** The project's sessions, under those that are going on in other projects. */
export function SessionList({ page, chosen }: ListProps): VNode {
  useKeptFocus()
  const { project } = usePlace()
  const active = useCall('active', {}).data ?? []
  const here = active.filter((each) => each.project === project)
  const elsewhere = active.filter((each) => each.project !== project && each.state !== 'finished')
  return (
    <nav class="sessions" aria-label="Sessions">
      {elsewhere.length > 0 && (
        <div>
          <h3>In other projects</h3>
          {elsewhere.map((each) => (
            <Row key={keyOf(each)} session={{ ...each, last: each.since }} active={each} />
          ))}
          <h3>In this project</h3>
        </div>
      )}
      <div>
        {page.items.map((each) => (
          <Row
            key={keyOf(each)}
            session={each}
            active={here.find((other) => isSameSession(other, each))}
            isChosen={chosen && isSameSession(chosen, each)}
          />
        ))}
      </div>
      {page.hasMore && <ShowMore />}
    </nav>
  )
}

export function keyOf({ host, session }: SessionKey): string {
  return `${host} ${session}`
}

interface RowProps {
  session: SessionKey & Pick<Session, 'title' | 'last'> & { denials?: number }
  active?: Active
  isChosen?: boolean
}

function Row({ session, active, isChosen }: RowProps): VNode {
  const { project: current, parameters } = usePlace()
  const project = active?.project ?? current
  const label = useProjectLabel(project)
  const { host, last, denials = 0 } = session
  const href = linkToSession(project, session, Object.fromEntries(parameters))
  return (
    <Link class="item" href={href} aria-current={isChosen ? 'true' : undefined}>
      <span class="title">{titleOf(session)}</span>
      {project !== current && <span class="title facts">{label}</span>}
      <span class="facts">
        <HostTag host={host} />
        <Ago at={last} />
        {active && <StateBadge state={active.state} />}
        {denials > 0 && <Badge tone="bad">{denials} denied</Badge>}
      </span>
    </Link>
  )
}
