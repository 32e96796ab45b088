import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { Link, Redirect, Route, Switch, useLocation } from 'wouter-preact'
import type { Active } from '../shapes.ts'
import { HealthView } from './health/view.tsx'
import { KeysButton } from './keys.tsx'
import { outage, useCall } from './live.ts'
import { MemoriesView } from './memories/view.tsx'
import { Button, Failure } from './parts.tsx'
import { linkTo, linkToSession, useOverview, usePlace } from './place.ts'
import { isAsking } from './sessions/state.tsx'
import { SessionsView } from './sessions/view.tsx'
import { switchTheme } from './theme.ts'

const VIEWS = [
  { path: '/sessions', title: 'Sessions', component: SessionsView },
  { path: '/memories', title: 'Memories', component: MemoriesView },
  { path: '/health', title: 'Health', component: HealthView },
]

export function App(): VNode {
  const { project } = usePlace()
  return (
    <>
      <Bar />
      {outage.value && (
        <div class="outage">
          <Failure error={outage.value} />
        </div>
      )}
      <main key={project}>
        <Switch>
          {VIEWS.map(({ path, component }) => (
            <Route key={path} path={path} component={component} />
          ))}
          <Redirect to={linkTo('/sessions', { project })} replace />
        </Switch>
      </main>
    </>
  )
}

function Bar(): VNode {
  const [current, navigate] = useLocation()
  const { project } = usePlace()
  const { projects } = useOverview()
  const active = useCall('active', {}).data ?? []
  const asking = active.filter(isAsking)
  const working = active.filter(({ state }) => state === 'working')
  const view = VIEWS.find(({ path }) => path === current)?.title ?? 'Sessions'
  useEffect(() => {
    document.title = `${asking.length > 0 ? `(${asking.length} waiting) ` : ''}${view} · Belay`
  }, [asking.length, view])

  return (
    <header class="bar">
      <h1>
        <img src="/icon.svg" alt="" />
        Belay
      </h1>
      <nav>
        {VIEWS.map(({ path, title }, index) => (
          <Link
            key={path}
            href={linkTo(path, { project })}
            aria-current={path === current ? 'page' : undefined}
            aria-keyshortcuts={String(index + 1)}
          >
            {title}
          </Link>
        ))}
      </nav>
      <p class="facts" role="status">
        <Tally sessions={working} tone="good" label="working" />
        <Tally sessions={asking} tone="warn" label="waiting" />
      </p>
      <select
        aria-label="Project"
        value={project}
        onChange={(event) => navigate(linkTo(current, { project: event.currentTarget.value }))}
      >
        {projects.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
      <Button look="plain" shortcut="t" onClick={switchTheme}>
        Theme
      </Button>
      <KeysButton />
    </header>
  )
}

interface TallyProps {
  sessions: Active[]
  tone: string
  label: string
}

/** How many there are, as a link to the one that was last heard from. */
function Tally({ sessions, tone, label }: TallyProps): VNode | null {
  const [latest] = sessions
  if (!latest) return null
  return (
    <Link class={`badge ${tone}`} href={linkToSession(latest.project, latest)}>
      {sessions.length} {label}
    </Link>
  )
}
