import { mkdtempSync, rmSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Answer, EFFECTS } from '../core/answers.ts'
import type { Step } from '../core/dispatch.ts'
import { messageOf } from '../core/errors.ts'
import type { HookEvent } from '../core/events.ts'
import { HookFailure } from '../core/failure.ts'
import type { Environment } from '../core/host.ts'
import { type Fields, fields, text } from '../core/json.ts'
import { LONGEST_TIMEOUT_SECONDS } from '../core/manifest.ts'
import { notice, type Report } from '../core/outcome.ts'
import type { Sessions } from '../core/sessions.ts'
import { startHook } from '../overlays/process.ts'
import { parseCommands } from '../shell/tool.ts'
import { starWildcard } from '../shell/wildcard.ts'
import { readText } from '../system/files.ts'
import { combine, readAnswer } from './answer.ts'
import { CLAUDE_EVENTS, isMatch } from './events.ts'
import { GROUPS, type ImportedHook } from './hook.ts'
import { toClaudePayloads } from './payloads.ts'
import { writeTranscript } from './transcript.ts'

export interface StepContext {
  event: HookEvent
  /** The agent's environment. */
  env: Environment
  sessions: Sessions
  reports: Report[]
}

/** One run of a command. */
interface Task {
  hook: ImportedHook
  payload: Fields
  /** The file to name as its transcript, if one could be written. */
  transcript?: string
}

const SHELL = process.platform === 'win32' ? 'bash' : '/bin/sh'
const MOST_OUTPUT = 16 * 1024 * 1024
/** Belay may exit before the hook does, so this reads the payload first and tidies up afterwards. */
const IN_BACKGROUND = `transcript=$1; shift; payload=$(cat)
{ printf '%s\\n' "$payload" | "$@"; rm -f "$transcript"; } >/dev/null 2>&1 &`

/** A step for each command that the event matches. A command that is listed twice runs once. */
export function stepsFor(hooks: ImportedHook[], context: StepContext): Step[] {
  const tasksByName = new Map<string, Task[]>()
  for (const payload of toClaudePayloads(context.event)) {
    const seen = new Set<string>()
    for (const hook of hooks.filter((each) => applies(each, payload, context))) {
      const command = JSON.stringify([hook.command, hook.args])
      if (seen.has(command)) continue
      seen.add(command)
      const tasks = tasksByName.get(hook.name) ?? []
      tasks.push({ hook, payload })
      tasksByName.set(hook.name, tasks)
    }
  }
  return [...tasksByName].map(([name, tasks]) => stepFor(name, tasks, context))
}

function applies(hook: ImportedHook, payload: Fields, { event, env }: StepContext): boolean {
  if (hook.event !== payload.hook_event_name) return false
  const { matchedField } = CLAUDE_EVENTS[hook.event]
  if (matchedField && !isMatch(hook.matcher, text(payload[matchedField]) ?? '')) return false
  if (hook.commandPattern === undefined) return true
  if (payload.tool_name !== 'Bash') return false

  const line = text(fields(payload.tool_input).command) ?? ''
  const commands = parseCommands(line, event.cwd, [], env)
  const lines = [line, ...commands.map(({ program, args }) => [program, ...args].join(' '))]
  // `git push *`, and the older `git push:*`, also match `git push` alone.
  const prefix = hook.commandPattern.replace(/[ :]\*$/, '')
  const patterns = prefix === hook.commandPattern ? [prefix] : [prefix, `${prefix} *`]
  return patterns.map(starWildcard).some((matches) => lines.some(matches))
}

function stepFor(source: string, tasks: Task[], context: StepContext): Step {
  const { event, reports } = context
  const refuses = tasks.some(({ hook }) => hook.refusesOnFailure) && event.name !== 'session-start'
  const stopping = new AbortController()

  async function run(): Promise<Answer> {
    const answers: Answer[] = []
    for (const task of tasks) {
      if (stopping.signal.aborted || answers.at(-1)?.decision === 'deny') break
      try {
        answers.push(await withTranscript(task, context, stopping.signal))
      } catch (error) {
        if (refuses || tasks.length === 1) throw error
        // A failure on one file must not hide a denial of the next.
        const { cause, message: detail } = HookFailure.from(error)
        reports.push({ id: 'hook-failed', source, cause, detail })
      }
    }
    const given = Object.entries(combine(answers)).filter(([, value]) => value !== undefined)
    return Object.fromEntries(given)
  }

  return {
    source,
    // The dispatcher reports context that an event cannot carry.
    may: [...EFFECTS[event.name], 'context'],
    onFailure: refuses ? 'refuse' : undefined,
    timeout: LONGEST_TIMEOUT_SECONDS,
    run,
    stop: () => stopping.abort(),
  }
}

async function withTranscript(
  task: Task,
  context: StepContext,
  signal: AbortSignal,
): Promise<Answer> {
  const { name, isAsync } = task.hook
  // Few hooks read it, so one that guards a call must still run without it.
  const transcript = await writeTranscript(context.event, context.sessions).catch((error) => {
    context.reports.push(notice(name, `it got an empty transcript: ${messageOf(error)}`))
    return undefined
  })
  try {
    return await withEnvFile({ ...task, transcript }, context, signal)
  } finally {
    if (transcript && !isAsync) rmSync(transcript, { force: true })
  }
}

/** Hooks append to this file without checking that it is set, and would fail without one. */
async function withEnvFile(task: Task, context: StepContext, signal: AbortSignal): Promise<Answer> {
  if (context.event.name !== 'session-start') return await runTask(task, context, signal)
  const folder = mkdtempSync(join(tmpdir(), 'belay-'))
  const CLAUDE_ENV_FILE = join(folder, 'env.sh')
  try {
    return await runTask(task, { ...context, env: { ...context.env, CLAUDE_ENV_FILE } }, signal)
  } finally {
    if (readText(CLAUDE_ENV_FILE)?.trim()) {
      const lost = 'the variables that it wrote to CLAUDE_ENV_FILE reach only Claude Code'
      context.reports.push(notice(task.hook.name, lost))
    }
    rmSync(folder, { recursive: true, force: true })
  }
}

async function runTask(task: Task, context: StepContext, signal: AbortSignal): Promise<Answer> {
  const { hook, payload, transcript = devNull } = task
  const { event, env } = context
  const running = startHook({
    command: commandOf(task, event.worktree),
    // Anywhere else, a relative path could name a script that was never allowed.
    cwd: hook.name.startsWith(GROUPS.project) ? event.worktree : event.cwd,
    env: { ...env, CLAUDE_PROJECT_DIR: event.worktree, CLAUDE_CODE_SESSION_ID: event.session },
    input: `${JSON.stringify({ ...payload, transcript_path: transcript })}\n`,
    timeoutMs: hook.timeout * 1000,
    maxOutput: MOST_OUTPUT,
    sparesChildren: true,
  })
  signal.onabort = running.stop
  const { notRun, timedOut, exit, stdout, stderr } = await running.done
  signal.onabort = null
  if (notRun) throw new HookFailure('not-run', 'it could not be started')
  if (timedOut) throw new HookFailure('timeout', `it did not end in ${hook.timeout} s`)
  if (stdout.length > MOST_OUTPUT) throw new HookFailure('too-large', 'it printed over 16 MiB')
  return readAnswer(event.name, payload, { exit, stdout: String(stdout), stderr: String(stderr) })
}

function commandOf({ hook, transcript = '' }: Task, top: string): [string, ...string[]] {
  const { command, args, isAsync } = hook
  const fill = (word: string): string => word.replaceAll(/\$\{CLAUDE_PROJECT_DIR\}/g, () => top)
  const words: [string, ...string[]] = args
    ? [fill(command), ...args.map(fill)]
    : [SHELL, '-c', command]
  return isAsync ? [SHELL, '-c', IN_BACKGROUND, 'belay', transcript, ...words] : words
}
