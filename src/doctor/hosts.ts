import { messageOf } from '../core/errors.ts'
import type { HostHealth } from '../core/health.ts'
import type { Host, Machine } from '../core/host.ts'
import type { Manifest } from '../core/manifest.ts'
import { sampleEvent } from '../core/sample.ts'
import { clip, oneLine } from '../core/text.ts'
import { entryFor } from '../launcher/install.ts'
import type { Builtin } from '../plugins/builtin.ts'
import { PROBE_ANSWER, PROBE_SESSION } from '../runtime/probe.ts'
import type { Home } from '../system/home.ts'
import { lastSeenAt } from '../system/last-seen.ts'
import { isInstalled } from '../system/machine.ts'
import { trustOf, whyIgnored, wiringState } from '../wiring/index.ts'
import { gapsOn } from './gaps.ts'
import { problemIn } from './problem.ts'
import { rehearse } from './round-trip.ts'

export interface Surroundings {
  home: Home
  machine: Machine
  folder: string
  builtins: readonly Builtin[]
  manifests: readonly Manifest[]
}

export async function examineHost(host: Host, surroundings: Surroundings): Promise<HostHealth> {
  const { home, machine, builtins, manifests } = surroundings
  const health: HostHealth = {
    id: host.id,
    title: host.title,
    installed: isInstalled(host, machine),
    wired: false,
    trusted: null,
    lastSeen: lastSeenAt(home, host.id)?.toISOString() ?? null,
    roundTripMs: null,
    gaps: gapsOn(host, builtins, manifests),
    problems: [],
  }
  try {
    if (health.installed) examineSettings(host, health, surroundings)
  } catch (error) {
    health.problems.push(problemIn(messageOf(error).split('\n')[0] ?? ''))
  }
  if (health.wired) await goRound(host, health, surroundings)
  return health
}

function examineSettings(host: Host, health: HostHealth, surroundings: Surroundings): void {
  const { home, machine, folder } = surroundings
  const wires = host.install.wires(machine, entryFor(home, host.id))
  const state = wiringState(wires)
  health.wired = state === 'wired'
  if (!health.wired) {
    const problem =
      state === 'absent' ? 'It is not wired.' : 'Its wiring is incomplete or outdated.'
    health.problems.push({ problem, remedy: `Run \`belay init --host ${host.id}\`.` })
    return
  }
  const obstacles = [
    ...whyIgnored(host, wires),
    ...(host.install.obstacles?.(machine, folder) ?? []),
  ]
  health.problems.push(...obstacles.map((obstacle) => problemIn(obstacle)))
  health.trusted = trustOf(host, wires, machine)
  if (health.trusted === false) {
    health.problems.push({
      problem: 'Its hooks are not trusted.',
      remedy: host.install.nextStep ?? '',
    })
  }
}

async function goRound(
  host: Host,
  health: HostHealth,
  { home, machine }: Surroundings,
): Promise<void> {
  const event = sampleEvent('pre-tool', { session: PROBE_SESSION, cwd: '/', command: 'true' })
  const started = performance.now()
  const { stdout, stderr } = await rehearse(home, host, event, { ...machine.env, BELAY_OFF: '' })
  if (stdout.includes(PROBE_ANSWER.verdict?.reason ?? '')) {
    health.roundTripMs = Math.round(performance.now() - started)
    return
  }
  const said = clip(oneLine(stdout + stderr), 300)
  health.problems.push({
    problem: `The registered command did not answer${said ? `, but printed: ${said}` : '.'}`,
    remedy: 'Run `belay init` to write the launcher again.',
  })
}
