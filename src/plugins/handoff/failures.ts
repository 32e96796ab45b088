// Which of a session's commands still fail.
import type { SessionEntry } from '../../core/sessions.ts'
import { parseCommands } from '../../shell/tool.ts'
import { isReader } from '../checkpoints/read-only.ts'
import { asksForHelp, mayHideFailure } from '../known-errors/command-line.ts'

/** What a command does, whatever its options, variables and wrappers. */
interface Job {
  program: string
  operands: string
}

/** One that has since worked is no longer failing, and a search that found nothing never was. */
export function lastFailure(entries: readonly SessionEntry[], cwd: string): string | undefined {
  const done: Job[] = []
  const seen = new Set<string>()
  for (const { type, status, command } of entries.toReversed()) {
    if (type !== 'RESULT' || !command || seen.has(command)) continue
    seen.add(command)
    const jobs = jobsOf(command, cwd)
    if (status === 'failed') {
      if (jobs.some((job) => !done.some((other) => isSameJob(job, other)))) return command
    } else if (status !== 'unknown' && !mayHideFailure(command) && !asksForHelp(command)) {
      done.push(...jobs)
    }
  }
  return undefined
}

function jobsOf(line: string, cwd: string): Job[] {
  const commands = parseCommands(line, cwd, [], {}).filter((command) => !isReader(command))
  return commands.map(({ program, args }) => {
    // `python -m pytest` runs pytest.
    const [name = program, ...rest] = args[0] === '-m' ? args.slice(1) : [program, ...args]
    return { program: name, operands: rest.filter((arg) => !arg.startsWith('-')).join(' ') }
  })
}

/** A program may stand in for one with a like name: python3 for python, or pnpm for npm. */
function isSameJob(one: Job, other: Job): boolean {
  if (one.operands !== other.operands) return false
  return one.program.includes(other.program) || other.program.includes(one.program)
}
