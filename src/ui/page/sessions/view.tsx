import { keepPreviousData } from '@tanstack/preact-query'
import type { VNode } from 'preact'
import { Redirect } from 'wouter-preact'
import { useCall } from '../live.ts'
import { Empty, Failure } from '../parts.tsx'
import { linkToSession, usePlace } from '../place.ts'
import { Detail } from './detail.tsx'
import { Lanes } from './lanes.tsx'
import { SessionList } from './list.tsx'

const ADVICE =
  'Start an agent in this project and its session appears here. If none does, `belay doctor` says why.'

export function SessionsView(): VNode {
  const { project, limit, parameters } = usePlace()
  const { data, error } = useCall(
    'sessions',
    { project, limit },
    { placeholderData: keepPreviousData },
  )
  if (!data) return <Failure error={error} />
  const [host, session] = [parameters.get('host'), parameters.get('session')]
  const chosen = host && session ? { host, session } : undefined
  const [latest] = data.items
  // The address names it, so that a newer session does not take its place.
  if (!chosen && latest) return <Redirect to={linkToSession(project, latest)} replace />

  return (
    <div class="workbench">
      {latest && <Lanes sessions={data.items} chosen={chosen} />}
      <SessionList page={data} chosen={chosen} />
      {chosen ? (
        <Detail key={`${host} ${session}`} where={{ project, ...chosen }} />
      ) : (
        <Empty title="No sessions yet" advice={ADVICE} />
      )}
    </div>
  )
}
