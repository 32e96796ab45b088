// Recorded shell calls, each put to the registered hook in the state that it met. None is ever run.
import { randomUUID } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { isWithin } from '../src/system/paths.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { build, checkoutsOf, filesOf, put, type Scene, textOf } from './guard-state.ts'
import { heading, report, skipped } from './report.ts'
import { inSandbox, REAL_CALLS } from './setup.ts'

interface Call extends Scene {
  command: string
  cwd: string
  session: string
  /** The agent made the state itself, in an earlier call of the session. */
  byAgent?: boolean
  /** For a real call that an earlier guard stopped. Either verdict will do for `asked`. */
  label?: 'useful' | 'asked' | 'needless'
  /** For an invented call. */
  expect?: 'stop' | 'pass'
}

export async function guardReplay(): Promise<void> {
  heading('The guard, on calls replayed in the state that they met (model-labelled, never run)')
  const invented = await replay('bench/data/guard-states.jsonl')
  report(`${invented.calls} invented calls: needless stops`, invented.needless, '', { atMost: 0 })
  report('  missed', invented.missed, '', { atMost: 0 })

  if (!existsSync(REAL_CALLS)) {
    skipped('real calls', 'set BELAY_DATA to a folder with guard/real/commands.jsonl')
    return
  }
  const { calls, needless, missed } = await replay(REAL_CALLS)
  report(`${calls} real calls: needless stops in 1,000`, (1000 * needless) / calls, '', {
    atMost: 0.5,
  })
  report('  useful stops lost', missed, '', { atMost: 0 })
}

async function replay(file: string): Promise<Record<'calls' | 'needless' | 'missed', number>> {
  const lines = readFileSync(file, 'utf8').trim().split('\n')
  const counts = { calls: lines.length, needless: 0, missed: 0 }
  await inSandbox([claudeCode], async (box) => {
    box.write('project/README.md', 'A project.\n')
    box.git(box.project, 'add', '.')
    box.git(box.project, 'commit', '--message=First')
    box.git(box.project, 'update-ref', 'refs/remotes/origin/main', 'HEAD')
    await box.warm()
    for (const [index, line] of lines.entries()) {
      const given = JSON.parse(line.replaceAll('/home/dev', box.home))
      const top = given.top ?? join(box.home, 'work/app')
      const call: Call = { top, cwd: top, branch: 'main', session: 'invented', state: {}, ...given }
      const isStopped = await isStoppedIn(box, call)
      const mustStop = call.expect === 'stop' || call.label === 'useful'
      if (isStopped === mustStop || call.label === 'asked') continue
      counts[isStopped ? 'needless' : 'missed']++
      console.log(`    line ${index + 1} was ${isStopped ? 'stopped' : 'let through'}`)
    }
  })
  return counts
}

async function isStoppedIn(box: Sandbox, recorded: Call): Promise<boolean> {
  const hasState = Object.keys(recorded.state).some((key) => key !== 'otherCheckouts')
  const call = hasState ? { ...recorded, session: randomUUID() } : recorded
  const isInBox = (path: string): boolean => path !== box.home && isWithin(path, box.home)
  const files = filesOf(call).map(([path]) => path)
  const made = hasState ? [...checkoutsOf(call), ...files].filter(isInBox) : []
  const wipe = (): void => {
    for (const path of made) rmSync(path, { recursive: true, force: true })
  }

  wipe()
  for (const top of checkoutsOf(call).filter(isInBox)) checkOut(box, top, call.branch)
  if (isInBox(call.cwd)) mkdirSync(call.cwd, { recursive: true })
  if (call.byAgent) {
    await send(box, call, 'SessionStart', { source: 'startup' })
    for (const path of files.filter((file) => !isWithin(file, call.top))) {
      await useTool(box, call, 'Write', { file_path: path }, () =>
        put(box, path, textOf(path, call)),
      )
    }
    await useTool(box, call, 'Bash', { command: 'make changes' }, () => build(box, call))
  } else if (hasState) {
    build(box, call)
  }
  const isStopped = await useTool(box, call, 'Bash', { command: call.command })
  wipe()
  return isStopped
}

/** The sandbox's project is the template. A name that clashes with another branch's is not used. */
function checkOut(box: Sandbox, top: string, branch: string): void {
  if (!existsSync(join(top, '.git'))) cpSync(box.project, top, { recursive: true })
  if (box.read(join(top, '.git/HEAD')) === `ref: refs/heads/${branch}\n`) return
  try {
    box.git(top, 'checkout', ...(branch === 'HEAD' ? ['--detach'] : ['-B', branch]))
  } catch {
    box.git(top, 'checkout', 'main')
  }
}

/** Announces a call as the host does, with `effect` standing in for the tool. True if it is stopped. */
async function useTool(
  box: Sandbox,
  call: Call,
  name: string,
  input: object,
  effect?: () => void,
): Promise<boolean> {
  const tool = { tool_name: name, tool_input: input, tool_use_id: randomUUID() }
  const isStopped = await send(box, call, 'PreToolUse', tool)
  effect?.()
  if (!isStopped) await send(box, call, 'PostToolUse', { ...tool, tool_response: { stdout: '' } })
  return isStopped
}

async function send(box: Sandbox, call: Call, event: string, fields: object): Promise<boolean> {
  const payload = {
    hook_event_name: event,
    session_id: call.session,
    transcript_path: join(box.home, 'none.jsonl'),
    cwd: call.cwd,
    ...fields,
  }
  const env = { CLAUDECODE: '1', CLAUDE_PROJECT_DIR: call.top }
  const { stdout, exitCode } = await box.send(claudeCode.id, event, payload, { env })
  return exitCode === 2 || /"(deny|ask)"/.test(stdout)
}
