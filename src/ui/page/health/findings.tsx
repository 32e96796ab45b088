import type { VNode } from 'preact'
import type { HostHealth, Problem } from '../../../core/health.ts'
import { count } from '../../../core/text.ts'
import type { Checkup } from '../../shapes.ts'
import { useCall } from '../live.ts'
import { Ago, Badge, Button, Failure, HostTag, Panel } from '../parts.tsx'
import { Prose } from '../text.tsx'

const COLUMNS = ['Agent', 'State', 'Round trip', 'Last fired, in any project', 'Limits']

/** What `belay doctor` finds in the project's folder. It starts every agent's hook, so it is not live. */
export function Findings({ project }: { project: string }): VNode {
  const options = { refetchInterval: false, refetchOnWindowFocus: false } as const
  const { data, error, isFetching, refetch } = useCall('checkup', { project }, options)
  if (!data) {
    return (
      <Panel title="Agents" note={error ? undefined : 'Sending each agent’s hook a test event…'}>
        <Failure error={error} />
      </Panel>
    )
  }
  const { hosts, notes } = data
  const ofHosts = hosts.flatMap(({ title, problems }) =>
    problems.map(({ problem, remedy }) => ({ problem: `${title}: ${problem}`, remedy })),
  )
  const problems = [...data.problems, ...ofHosts]
  return (
    <>
      <Panel title={problems.length > 0 ? count(problems.length, 'problem') : 'No problems'}>
        <Problems tone="warn" problems={problems} />
        <Problems tone="note" problems={notes} />
        <Failure error={error} />
        <div class="actions start">
          <Button isBusy={isFetching} onClick={() => refetch()}>
            {isFetching ? 'Checking…' : 'Check again'}
          </Button>
        </div>
      </Panel>
      <Agents hosts={hosts} />
      <Plugins checkup={data} />
    </>
  )
}

function Problems({ tone, problems }: { tone: string; problems: Problem[] }): VNode {
  const lines = problems.map(({ problem, remedy }) => (
    <p key={problem} class={`fault ${tone}`}>
      <strong>
        <Prose text={problem} />
      </strong>{' '}
      <Prose text={remedy} />
    </p>
  ))
  return <>{lines}</>
}

function Agents({ hosts }: { hosts: HostHealth[] }): VNode {
  const present = hosts.filter(({ installed }) => installed)
  const absent = hosts.filter(({ installed }) => !installed).map(({ title }) => title)
  return (
    <Panel title="Agents" note={absent.length > 0 ? `Not installed: ${absent.join(', ')}` : ''}>
      {present.length > 0 && (
        <div class="scrolls">
          <table class="agents">
            <thead>
              <tr>
                {COLUMNS.map((title) => (
                  <th key={title}>{title}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {present.map((host) => (
                <Agent key={host.id} host={host} />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Panel>
  )
}

function Agent({ host }: { host: HostHealth }): VNode {
  const { id, roundTripMs, lastSeen, gaps } = host
  const limits = Object.entries(gaps)
  return (
    <tr>
      <td>
        <HostTag host={id} />
      </td>
      <td>{stateOf(host)}</td>
      <td>{roundTripMs === null ? '–' : `${roundTripMs} ms`}</td>
      <td>{lastSeen ? <Ago at={lastSeen} /> : 'never'}</td>
      <td>
        {limits.length === 0 ? (
          'none'
        ) : (
          <details>
            <summary>{count(limits.length, 'plugin')}</summary>
            {limits.map(([plugin, each]) => (
              <p key={plugin}>{`${plugin}: ${each.join('; ')}`}</p>
            ))}
          </details>
        )}
      </td>
    </tr>
  )
}

function stateOf({ wired, isOutdated, trusted, problems }: HostHealth): VNode {
  if (isOutdated) return <Badge tone="warn">wired in part</Badge>
  if (!wired) return <Badge tone="bad">not wired</Badge>
  if (trusted === false) return <Badge tone="warn">not trusted</Badge>
  if (problems.length > 0) return <Badge tone="bad">has a problem</Badge>
  return <Badge tone="good">ready</Badge>
}

function Plugins({ checkup: { plugins, off, failures, storeWorks } }: { checkup: Checkup }): VNode {
  function badgeOf(name: string): VNode {
    if (off.includes(name) || off.includes('all')) return <Badge key={name}>{name}: off</Badge>
    const isFailing = failures.some(({ plugin, isCurrent }) => isCurrent && plugin === name)
    return (
      <Badge key={name} tone={isFailing ? 'bad' : 'good'}>
        {isFailing ? `${name}: failing` : name}
      </Badge>
    )
  }
  const note = storeWorks ? 'The store was written and read back' : 'The store is not working'
  return (
    <Panel title="Plugins" note={note}>
      <p class="facts">{plugins.map(badgeOf)}</p>
      {off.length > 0 && <p class="fault warn">Switched off here: {off.join(', ')}.</p>}
    </Panel>
  )
}
