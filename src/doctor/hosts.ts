import { messageOf } from '../core/errors.ts'
import type { HostHealth, Problem } from '../core/health.ts'
import type { Host, Machine } from '../core/host.ts'
import type { Manifest } from '../core/manifest.ts'
import { sampleEvent } from '../core/sample.ts'
import { clip, oneLine } from '../core/text.ts'
import { hasOwnPlugin, ownPluginObstacles } from '../hosts/packaged.ts'
import { entryFor } from '../launcher/install.ts'
import { hasPluginRun } from '../launcher/plugin/role.ts'
import { PROBE_ANSWER, PROBE_SESSION } from '../runtime/probe.ts'
import type { Home } from '../system/home.ts'
import { lastSeenAt } from '../system/last-seen.ts'
import { isInstalled } from '../system/machine.ts'
import { checkTrust, findRejectedFiles, wiringState } from '../wiring/index.ts'
import { gapsOn } from './gaps.ts'
import { problemIn } from './problem.ts'
import { runHookCommand } from './round-trip.ts'

const OUTDATED: Problem = {
  problem: 'The wiring is incomplete, or from another version of Belay.',
  remedy: 'Run `belay init`.',
}

export interface HostCheckOptions {
  home: Home
  machine: Machine
  folder: string
  manifests: readonly Manifest[]
}

export async function examineHost(host: Host, options: HostCheckOptions): Promise<HostHealth> {
  const { home, machine, manifests } = options
  const health: HostHealth = {
    id: host.id,
    title: host.title,
    installed: isInstalled(host, machine),
    wired: false,
    trusted: null,
    lastSeen: lastSeenAt(home, host.id)?.toISOString() ?? null,
    roundTripMs: null,
    gaps: gapsOn(host, manifests),
    problems: [],
  }
  try {
    if (health.installed) examineSettings(host, health, options)
  } catch (error) {
    health.problems.push(problemIn(messageOf(error).split('\n')[0] ?? ''))
  }
  if (health.wired) await examineRoundTrip(host, health, options)
  return health
}

function examineSettings(host: Host, health: HostHealth, options: HostCheckOptions): void {
  const { home, machine, folder } = options
  const wires = host.install.wires(machine, entryFor(home, host.id))
  const state = wiringState(wires)
  if (state === 'absent' && hasOwnPlugin(host, machine)) health.byPlugin = true
  health.wired = state === 'wired' || health.byPlugin === true
  health.problems.push(...findRejectedFiles(host, wires).map((message) => problemIn(message)))
  if (state === 'partial') {
    health.isOutdated = true
    health.problems.push(OUTDATED)
    return
  }
  if (!health.wired) {
    health.problems.push({
      problem: 'It is not wired.',
      remedy: `Run \`belay init --host ${host.id}\`.`,
    })
    return
  }
  const obstacles = [
    ...(host.install.obstacles?.(machine, folder) ?? []),
    ...(health.byPlugin ? ownPluginObstacles(host, machine, folder) : []),
  ]
  health.problems.push(...obstacles.map((obstacle) => problemIn(obstacle)))
  health.trusted =
    health.byPlugin && host.install.isTrusted
      ? hasPluginRun(home, host)
      : checkTrust(host, wires, machine)
  if (health.trusted === false) {
    health.problems.push({
      problem: 'Its hooks are not trusted.',
      remedy: host.install.nextStep ?? '',
    })
  }
}

async function examineRoundTrip(
  host: Host,
  health: HostHealth,
  { home, machine }: HostCheckOptions,
): Promise<void> {
  const event = sampleEvent('pre-tool', { session: PROBE_SESSION, cwd: '/', command: 'true' })
  const env = { ...machine.env, BELAY_OFF: '' }
  const started = performance.now()
  const { stdout, stderr } = await runHookCommand(home, host, event, env)
  if (stdout.includes(PROBE_ANSWER.verdict?.reason ?? '')) {
    health.roundTripMs = Math.round(performance.now() - started)
    return
  }
  const output = clip(oneLine(stdout + stderr), 300)
  health.problems.push({
    problem: `The registered command did not answer${output ? `, but printed: ${output}` : '.'}`,
    remedy: 'Run `belay init` to write the launcher again.',
  })
}
