import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { refusalAt } from '../core/answers.ts'
import type { EventName } from '../core/events.ts'
import { type Host, type HostAnswer, nativeEvents, type Reply } from '../core/host.ts'
import { HOSTS } from '../hosts/index.ts'
import { readText, stampOf, writeAtomically } from '../system/files.ts'
import type { Home } from '../system/home.ts'
import { builtFile } from '../system/package.ts'
import { quote } from '../system/quote.ts'

const WARNING =
  'Belay cannot run, so its hooks are being skipped. Reinstall belay-hooks and run `belay init`.'

interface Answer {
  refusal?: Reply
  warning?: Reply
  startsSession: boolean
}

/** By a host's id and its name for the event, with a space between. */
type Answers = Record<string, Answer>

/**
 * Keeps the script up to date that answers when Node or Belay itself cannot: it refuses the events
 * that a `refuse` hook covers, unless Belay has been removed, and otherwise warns once a session.
 */
export function writeFallbackAnswers(home: Home, refusers: Map<EventName, string>): void {
  const path = join(home.bin, 'cannot-answer.sh')
  // Another build may know other hosts and events.
  const build = stampOf(builtFile('belay.cjs'))
  const heading = `# Written by Belay (${build}). Refused: ${JSON.stringify([...refusers])}\n`
  try {
    if (!existsSync(home.launcher) || readText(path)?.startsWith(heading)) return
    const answers = answersFor(home, refusers)
    // The PowerShell launcher looks its answer up.
    writeAtomically(join(home.bin, 'cannot-answer.json'), JSON.stringify(answers))
    writeAtomically(path, heading + scriptFor(home, answers))
  } catch {
    // On a read-only disk the last script stands.
  }
}

/** For an event that no hook saw: refuses if there is a reason to and the host can, and else warns. */
export function fallbackAnswer(
  host: Host,
  name: EventName,
  warning: string,
  reason?: string,
): HostAnswer {
  const effects = host.protocol.capabilities[name]?.effects ?? []
  const decision = refusalAt(name)
  if (reason && decision && decision !== 'refuse' && effects.includes(decision)) {
    return { verdict: { decision, reason } }
  }
  return effects.includes('message') ? { message: `belay: ${warning}` } : {}
}

function answersFor(home: Home, refusers: Map<EventName, string>): Answers {
  const answers: Answers = {}
  for (const host of HOSTS) {
    for (const [native, name] of nativeEvents(host)) {
      const reply = (reason?: string): Reply =>
        host.protocol.encode(fallbackAnswer(host, name, WARNING, reason), {
          name,
          native,
          env: {},
        })
      const refuser = refusers.get(name)
      const reason = `${refuser} must check this first, but Belay cannot run. The user can run \`belay init\` again, or delete ${home.bin}.`
      answers[`${host.id} ${native}`] = {
        refusal: refuser ? reply(reason) : undefined,
        warning: host.protocol.capabilities[name]?.effects.includes('message')
          ? reply()
          : undefined,
        startsSession: name === 'session-start',
      }
    }
  }
  return answers
}

function scriptFor(home: Home, answers: Answers): string {
  const warned = quote(join(home.bin, 'warned'))
  const refusals: string[] = []
  const warnings: string[] = []
  for (const [key, { refusal, warning, startsSession }] of Object.entries(answers)) {
    const once = startsSession ? '' : `[ -e ${warned} ] && exit 0; `
    if (refusal) refusals.push(`  'broken ${key}') ${say(refusal)} ;;`)
    if (warning) {
      warnings.push(`  *' ${key}') ${once}true 2>/dev/null >${warned}; ${say(warning)} ;;`)
    }
  }
  return ['case "$belay_trouble $1 $2" in', ...refusals, ...warnings, 'esac', ''].join('\n')
}

/** Shell code that gives this reply. */
export function say({ stdout, stderr, exitCode }: Reply): string {
  return `printf %s ${quote(stdout)}; printf %s ${quote(stderr)} >&2; exit ${exitCode}`
}
