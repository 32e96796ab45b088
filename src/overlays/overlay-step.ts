import { delimiter, join } from 'node:path'
import { baseEnvironment } from '../config/installation.ts'
import type { Answer } from '../core/answers.ts'
import type { Step } from '../core/dispatch.ts'
import type { HookEvent } from '../core/events.ts'
import { HookFailure } from '../core/failure.ts'
import { log } from '../store/log.ts'
import { makePrivateDirectory } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { outsideProject } from '../system/machine.ts'
import { checkedSnapshot } from '../trust/snapshots.ts'
import { holdsExactly, sha256 } from '../trust/tree.ts'
import { type Allowed, allowedOverlays, installedAt, stateAt } from './allowed.ts'
import type { OverlayContext } from './context.ts'
import { commandOf, factsOf } from './machine.ts'
import { type Running, startHook } from './process.ts'
import {
  type Environment,
  type OverlayFolders,
  rootVariables,
  withDeclarations,
} from './spec/environment.ts'
import { answerOf } from './spec/output.ts'
import { payloadOf } from './spec/payload.ts'
import { isMatch, type PlannedHook, planHooks } from './spec/plan.ts'
import { EVENTS } from './spec/vocabulary.ts'

const LINE_BREAK = /[\r\n\v\f\u0085\u2028\u2029]/
/** The run's own timer comes first, so that the failure names the right bound. */
const TIMER_MARGIN_SECONDS = 1
const SEARCH_PATHS = [
  { folder: 'bin', variable: 'PATH', default: 'bin' },
  { folder: 'lib/python', variable: 'PYTHONPATH', default: 'lib' },
  { folder: 'lib/node', variable: 'NODE_PATH', default: 'lib' },
]

export function isUnchanged(home: Home, { identity, allowance }: Allowed): boolean {
  return holdsExactly(installedAt(home, identity), allowance.hashes)
}

/** The overlay with its checked snapshot, or nothing if it has changed since it was allowed. */
export function rooted(home: Home, overlay: Allowed): OverlayFolders | undefined {
  const { identity, allowance } = overlay
  const root =
    isUnchanged(home, overlay) && checkedSnapshot(home, allowance, installedAt(home, identity))
  return root ? { ...overlay, root, state: stateAt(home, identity) } : undefined
}

export function changedNotice(identity: string): string {
  return `it has changed since it was allowed (hook-not-allowed). To review and allow it, run \`belay allow ${identity}\` in your own terminal`
}

/** The steps of the overlays that hook this event. A changed one is off, and its guard refuses. */
export function stepsFor(candidates: readonly Allowed[], context: OverlayContext): Step[] {
  const { home, event, config } = context
  const base = baseEnvironment(home)
  base.PATH = outsideProject(base.PATH ?? '', event)
  const matched =
    'tool' in event ? event.tool.kind : event.name === 'session-start' ? event.reason : undefined
  const roots = new Map<string, OverlayFolders | undefined>()
  const rootOf = (overlay: Allowed): OverlayFolders | undefined => {
    if (!roots.has(overlay.identity)) roots.set(overlay.identity, rooted(home, overlay))
    return roots.get(overlay.identity)
  }

  return candidates.flatMap((overlay): Step[] => {
    const plan = planHooks(
      overlay.manifest,
      factsOf(overlay.allowance.hashes, base.PATH ?? '', config),
    )
    const hook = plan.hooks.find(
      (each) => each.event === event.name && isMatch(each.match, matched),
    )
    if (!hook) return []
    const source = context.sourceOf(overlay.identity)
    const step = {
      source,
      may: EVENTS[hook.event].may,
      onFailure: hook.onFailure,
      timeout: hook.timeout + TIMER_MARGIN_SECONDS,
    }
    const own = rootOf(overlay)
    if (!own) {
      if (hook.onFailure === 'refuse') {
        return [
          {
            ...step,
            run: () => Promise.reject(new HookFailure('not-run', changedNotice(overlay.identity))),
          },
        ]
      }
      context.reports.push({ id: 'notice', source, detail: changedNotice(overlay.identity) })
      return []
    }
    const all = allowedOverlays(home).flatMap((each) => rootOf(each) ?? [])
    return [
      {
        ...step,
        ...runner(
          hook,
          own,
          environmentOf(overlay, own, hook, { ...base, ...rootVariables(all) }, home),
          base,
          context,
        ),
      },
    ]
  })
}

function runner(
  hook: PlannedHook,
  own: OverlayFolders,
  env: Environment,
  base: Environment,
  context: OverlayContext,
): Pick<Step, 'run' | 'stop'> {
  const { home, event, config } = context
  const source = context.sourceOf(own.identity)
  let running: Running | undefined
  const run = async (): Promise<Answer> => {
    const input = payloadOf(hook.event, knownOf(event))
    const payloadSize = Buffer.byteLength(input)
    const interpreter = hook.interpreter && commandOf(hook.interpreter, base.PATH ?? '')
    if (interpreter && payloadSize <= config.overlays.max_payload) {
      if (own.state) makePrivateDirectory(own.state)
      const command: [string, ...string[]] = [
        ...interpreter,
        join(own.root, hook.path ?? ''),
        hook.event,
      ]
      const bounds = { timeoutMs: hook.timeout * 1000, maxOutput: config.overlays.max_output }
      running = startHook({ command, cwd: own.root, env, input, ...bounds })
    }
    const ran = (await running?.done) ?? {
      notRun: !interpreter,
      stdout: Buffer.alloc(0),
      stderr: '',
      exit: 0,
    }
    if (ran.stderr.length > 0) log(home, { kind: 'output', text: `${source}: ${ran.stderr}` })
    const answer = answerOf(hook.event, hook.sets, { ...ran, payloadSize }, config.overlays)
    return hook.event === 'pre-env' ? answer : withoutMultiline(answer, source, context)
  }
  return { run, stop: () => running?.stop() }
}

function knownOf(event: HookEvent): Record<string, unknown> {
  // The specification keeps the host's own session id from a hook.
  const session = sha256(`${event.host}\0${event.session}`).slice(0, 32)
  const status = event.name === 'post-tool' && event.status !== 'unknown' ? event.status : undefined
  return { ...event, harness: event.host, session, status }
}

function environmentOf(
  { allowance }: Allowed,
  own: OverlayFolders,
  hook: PlannedHook,
  base: Environment,
  home: Home,
): Environment {
  const { BELAY_HOME: _, ...environment }: Environment = {
    ...base,
    LANG: 'C.UTF-8',
    PYTHONPYCACHEPREFIX: join(home.cache, 'python'),
    AOS_HOOK_EVENT: hook.event,
    AOS_OVERLAY_NAME: own.identity,
    AOS_OVERLAY_ROOT: own.root,
    AOS_OVERLAY_STATE: own.state ?? '',
  }
  if (hook.event === 'pre-env') return environment
  const declared = withDeclarations(environment, own.manifest)
  const files = [...allowance.hashes.keys()]
  for (const { folder, variable, default: name } of SEARCH_PATHS) {
    if (
      own.manifest.without.includes(name) ||
      !files.some((file) => file.startsWith(`${folder}/`))
    ) {
      continue
    }
    declared[variable] = [join(own.root, folder), declared[variable]]
      .filter(Boolean)
      .join(delimiter)
  }
  return declared
}

/** A host takes variables through a file of lines. */
function withoutMultiline(answer: Answer, source: string, { reports }: OverlayContext): Answer {
  const variables = Object.entries(answer.env ?? {})
  const oneLiners = variables.filter(([, value]) => !LINE_BREAK.test(value ?? ''))
  if (oneLiners.length === variables.length) return answer
  reports.push({ id: 'hook-not-applied', source, effect: 'env' })
  return { ...answer, env: Object.fromEntries(oneLiners) }
}
