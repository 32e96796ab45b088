import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { loadConfig } from '../config/index.ts'
import { messageOf } from '../core/errors.ts'
import type { HostHealth, Problem } from '../core/health.ts'
import type { Machine } from '../core/host.ts'
import { manifestOf } from '../core/manifest.ts'
import { describeReport } from '../core/outcome.ts'
import { clip, oneLine } from '../core/text.ts'
import { HOSTS } from '../hosts/index.ts'
import { examineImported, importedFiles } from '../imported-hooks/status.ts'
import { enabledBuiltins } from '../plugins/index.ts'
import { describeUnclean } from '../plugins/memory/unclean.ts'
import { openRegistry } from '../projects/index.ts'
import { switchedOff } from '../projects/switches.ts'
import type { FilePlugin } from '../runtime/hook-files/plugins.ts'
import { loadUserPlugins } from '../runtime/runtime.ts'
import { withStore } from '../store/with-store.ts'
import type { Home } from '../system/home.ts'
import type { Place } from '../system/project.ts'
import { examineBuild } from './build.ts'
import { type Failure, problemOf, recentFailures } from './failures.ts'
import { examineHost } from './hosts.ts'
import { problemIn } from './problem.ts'
import { examineProject } from './project.ts'
import { checkSettings } from './settings.ts'
import { examineProjectHooks, type SharedCode, sharedCodeAt } from './shared-code.ts'
import { examineStore } from './store.ts'

const NOT_SET_UP: Problem = { problem: 'Belay is not set up.', remedy: 'Run `belay init`.' }
const NO_AGENT: Problem = {
  problem: 'No agent is wired, so no hook runs.',
  remedy: 'Install an agent and run `belay init`, or name one with `belay init --host`.',
}

export interface Health {
  ok: boolean
  isSetUp: boolean
  hosts: HostHealth[]
  plugins: string[]
  sharedCode: SharedCode[]
  /** What `belay off` and `BELAY_OFF` have switched off here. */
  off: string[]
  storeWorks: boolean
  failures: Failure[]
  /** What may be as the user wants it, and does not count against `ok`. */
  notes: Problem[]
  /** Those that belong to no one host. */
  problems: Problem[]
}

export async function examine(home: Home, machine: Machine, place: Place): Promise<Health> {
  // Before anything writes, since the files' times help to tell whose the stored memories are.
  openRegistry(home)
  const users = await loadUserPlugins(home)
  const builtins = enabledBuiltins(loadConfig(home).value).map(manifestOf)
  const isSetUp = existsSync(home.launcher)
  const projectHooks = isSetUp
    ? await examineProjectHooks(home, place)
    : { plugins: [], problems: [] }
  const filePlugins = [...users.plugins, ...projectHooks.plugins]
  const manifests = [...builtins, ...filePlugins.map(({ manifest }) => manifest)]
  const options = { home, machine, manifests, folder: place.worktree }
  const hosts = await Promise.all(HOSTS.map((host) => examineHost(host, options)))
  const store = existsSync(home.root) ? examineStore(home) : []
  const storeWorks = existsSync(home.root) && store.length === 0
  const project = storeWorks ? await examineProject(home, place) : { problems: [], notes: [] }
  const unclean = storeWorks ? await withStore(home.root, describeUnclean) : []

  const problems = [
    ...(isSetUp ? examineBuild(home) : [NOT_SET_UP]),
    ...(isSetUp && !hosts.some(({ installed }) => installed) ? [NO_AGENT] : []),
    ...store,
    ...project.problems,
    ...(await checkSettings(home, place.worktree, filePlugins)).map((text) => ({
      problem: text,
      remedy: 'Edit that file.',
    })),
    ...users.problems.map((report) => ({
      problem: describeReport(report, 'session-start'),
      remedy: `Mend or remove that file in ${home.hooks}.`,
    })),
    ...shellNoise(machine),
  ]
  function orReport<Item>(read: () => Item[]): Item[] {
    try {
      return read()
    } catch (error) {
      problems.push(problemIn(messageOf(error)))
      return []
    }
  }
  const imported = new Map(orReport(() => importedFiles(home, place)))
  const failures = recentFailures(home, place, new Map([...filePlugins.map(filesOf), ...imported]))
  const current = failures.filter(({ isCurrent }) => isCurrent)
  problems.push(...current.map((each) => problemOf(home, each)))
  const off = orReport(() => switchedOff(home, place, machine.env.BELAY_OFF))
  if (!off.includes('all')) problems.push(...projectHooks.problems)
  const sharedCode = orReport(() => sharedCodeAt(home, place))
  return {
    ok: problems.length === 0 && hosts.every((host) => host.problems.length === 0),
    isSetUp,
    hosts,
    plugins: [...manifests.map(({ name }) => name), ...imported.keys()],
    sharedCode,
    off,
    storeWorks,
    failures,
    notes: [...project.notes, ...unclean, ...examineImported(home, place)],
    problems,
  }
}

/** A plugin's name, with its own file and those that it imports. */
function filesOf({ manifest, path, stamps }: FilePlugin): [string, string[]] {
  return [manifest.name, [path, ...Object.keys(stamps)]]
}

/** What a shell prints as it starts lands ahead of Belay's answer, and spoils all but a denial. */
function shellNoise({ env, shell = '', platform }: Machine): Problem[] {
  if (platform === 'win32') return []
  const shells = new Set(['/bin/bash', ...(shell.endsWith('sh') ? [shell] : [])])
  return [...shells].flatMap((program) => {
    const { stdout } = spawnSync(program, ['-c', 'true'], {
      env,
      encoding: 'utf8',
      timeout: 5000,
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    if (!stdout?.trim()) return []
    const source = env.BASH_ENV ? `${env.BASH_ENV} (BASH_ENV)` : "the shell's start-up file"
    const noise = clip(oneLine(stdout), 80)
    return {
      problem: `${program} prints "${noise}" as it starts, which spoils Belay's answers.`,
      remedy: `Make ${source} print only in an interactive shell.`,
    }
  })
}
