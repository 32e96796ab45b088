// The path of an event in a built plugin: the stages of `runtime/handle.ts` that need no store.
import { appendFileSync, writeFileSync } from 'node:fs'
import { loadConfig } from '../../config/index.ts'
import { messageOf } from '../../core/errors.ts'
import type { HookEvent } from '../../core/events.ts'
import {
  type Decoded,
  type Environment,
  eventNameOf,
  type Host,
  type HostAnswer,
  type Reply,
  SILENCE,
} from '../../core/host.ts'
import type { Fields } from '../../core/json.ts'
import type { Manifest } from '../../core/manifest.ts'
import { isStopped, notice } from '../../core/outcome.ts'
import type { Plugin } from '../../core/plugin.ts'
import { findHost } from '../../hosts/index.ts'
import { lastTurn } from '../../hosts/transcripts.ts'
import { fallbackAnswer } from '../../launcher/cannot-answer.ts'
import { type Composed, composeAnswer } from '../../runtime/answer.ts'
import { withStderr } from '../../runtime/decode.ts'
import { addTranscriptFacts, eventFrom } from '../../runtime/event.ts'
import { startRun } from '../../runtime/event-run.ts'
import { parsePayload, readStdin } from '../../runtime/payload.ts'
import { normalizeEnvironment } from '../../runtime/request.ts'
import { runAndCommit } from '../../runtime/run-plugins.ts'
import type { EventTask, TaskResult } from '../../runtime/runner/task.ts'
import { beginTurn, isNew, markContinued } from '../../runtime/session-state.ts'
import { type RunnablePlugin, sourceOf } from '../../runtime/sources/steps.ts'
import { standaloneSpeaker } from '../../runtime/wording.ts'
import { currentHome, type Home } from '../../system/home.ts'
import { foldersOf, projectIdAt, standaloneRunner } from './backend.ts'
import { announceCall } from './callers.ts'
import { statesIn, sweepSessions } from './state.ts'

const [STDOUT, STDERR] = [1, 2]

/** A built plugin. Its code is loaded only for an event that it hooks. */
export interface Built {
  manifest: Manifest & { hasTools: boolean }
  load(): Plugin
}

/** Answers the event that the arguments name, and ends the process. */
export async function runHook(built: Built): Promise<never> {
  const [id, native = ''] = process.argv.slice(2)
  // What the plugin prints must not spoil the answer.
  Object.defineProperty(process, 'stdout', { get: () => process.stderr })
  const reply = await replyTo(built, id, native)
  if (reply.append?.file) appendFileSync(reply.append.file, reply.append.text)
  if (reply.stdout) writeFileSync(STDOUT, reply.stdout)
  if (reply.stderr) writeFileSync(STDERR, reply.stderr)
  process.exit(reply.exitCode)
}

async function replyTo(built: Built, id: string | undefined, native: string): Promise<Reply> {
  const { manifest } = built
  const host = findHost(id)
  const name = host && eventNameOf(host, native)
  if (!name) return withStderr(SILENCE, [`${manifest.name} knows no event "${id} ${native}".`])
  const env = normalizeEnvironment(process.env)
  let payload: Fields | undefined
  const encode = (answer: HostAnswer): Reply =>
    host.protocol.encode(answer, { name, native, env, payload })

  try {
    payload = parsePayload(await readStdin())
    const decoded = host.protocol.decode({ name, native, env, payload })
    const composed = decoded && (await answerEvent(built, host, decoded, env))
    if (!composed) return SILENCE
    const lines = composed.log.map(({ text }) => text)
    return withStderr(encode(composed.answer), lines)
  } catch (error) {
    const report = `${manifest.name} could not handle ${host.title}'s ${name} (${messageOf(error)}).`
    const reason = manifest.hooks[name]?.onFailure === 'refuse' ? report : undefined
    return withStderr(encode(fallbackAnswer(host, name, report, reason)), [report])
  }
}

async function answerEvent(
  built: Built,
  host: Host,
  decoded: Decoded,
  env: Environment,
): Promise<Composed | undefined> {
  const { name: plugin, hasTools } = built.manifest
  const home = currentHome()
  const folders = foldersOf(home, plugin)
  const event = eventFrom({ host, decoded }, `${process.pid}-${Date.now()}`)
  event.projectId = projectIdAt(event)

  const { value: config, problems } = loadConfig(home, event.worktree)
  const possible = host.protocol.capabilities[event.name]?.effects ?? []
  const effects = possible.filter((effect) => !decoded.lacks?.includes(effect))
  const run = startRun({ event, config, env, off: [], effects, dryRun: false })
  const report = (warning: string): void => void run.reports.push(notice(plugin, warning))
  problems.forEach(report)
  process.on('uncaughtException', (error) => report(messageOf(error)))

  const { session } = statesIn(folders.own, event, report)
  if (!(await isNew(event, (work) => work(session)))) return undefined
  await addFacts(event, host, decoded)
  const outcome = await runAndCommit(run, [sourceOf(run, [runnable(built, home)])])

  if (!isStopped(outcome)) {
    if (event.name === 'prompt') beginTurn(session, event)
    if (event.name === 'pre-tool' && hasTools) announceCall(folders.own, plugin, event)
  }
  if ('continued' in event && outcome.continuations.length > 0) markContinued(session, event)
  if (event.name === 'session-start') Object.values(folders).forEach(sweepSessions)
  return composeAnswer(host, run.invocation.event, outcome, session, standaloneSpeaker(plugin))
}

function addFacts(event: HookEvent, host: Host, decoded: Decoded): Promise<void> {
  const readTurn = async (_: string, path: string, turn?: string) =>
    host.transcript ? lastTurn(host.transcript, path, turn) : {}
  return addTranscriptFacts(event, { host, decoded }, { lastTurn: readTurn })
}

function runnable({ manifest, load }: Built, home: Home): RunnablePlugin {
  const runner = standaloneRunner(home, manifest.hasTools)
  const perform = async (task: EventTask): Promise<TaskResult> => runner.perform(load(), task)
  // A new command starts the hooks over. With no journal, a second run would write its state twice.
  let answered: Promise<TaskResult> | undefined
  function performOnce(task: EventTask): Promise<TaskResult> {
    if (task.type !== 'hook') return perform(task)
    answered ??= perform(task)
    return answered
  }
  return { manifest, call: (task) => ({ perform: () => performOnce(task) }) }
}
