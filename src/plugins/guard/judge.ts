import type { Command } from '../../core/command.ts'
import { messageOf } from '../../core/errors.ts'
import { HIDDEN_CODE } from '../../shell/record.ts'
import { GitError } from '../../system/git.ts'
import { THIS_PLATFORM } from '../../system/path-rules.ts'
import { isRoutineCleaning } from './committed-scripts.ts'
import { stayAfterFailedCd } from './failed-cd.ts'
import { type ListedLoss, type Loss, listedLoss, Unchecked } from './loss.ts'
import type { GuardContext, Rule } from './rule.ts'
import { RULES, switchesOf } from './rules/index.ts'
import { pause } from './state/time-limit.ts'

export interface Finding extends ListedLoss {
  rule: Rule
  /** Absent when the call is not a shell's. */
  command?: Command
  /** The rule could not tell what would be lost, and `words` says why. */
  isUnchecked: boolean
}

/** The first finding in this call that is not excused, by the rules that are not switched off. */
export async function judge(
  context: GuardContext,
  off: readonly string[] = [],
  isExcused?: (finding: Finding) => Promise<boolean>,
): Promise<Finding | undefined> {
  const isOn = (rule: Rule): boolean => !switchesOf(rule).some((name) => off.includes(name))
  for await (const finding of findingsIn(context, off.length > 0 ? RULES.filter(isOn) : RULES)) {
    if (await isRoutine(finding, context)) continue
    if (!(await isExcused?.(finding))) return finding
  }
  return undefined
}

async function isRoutine(
  { rule, command, lost }: Finding,
  context: GuardContext,
): Promise<boolean> {
  if (!command?.script || !rule.id.startsWith('files.')) return false
  // If git fails, the finding stands.
  return isRoutineCleaning(command, lost, context).catch(() => false)
}

/** Every finding in this call, in the order of its commands. Each is looked for when asked for. */
export async function* findingsIn(
  context: GuardContext,
  rules: readonly Rule[],
): AsyncGenerator<Finding, undefined> {
  const isShell = context.tool.command !== undefined
  // Where names ignore case, `RM` starts `rm`. The commands are the guard's own copy.
  for (const command of context.commands) command.program = THIS_PLATFORM.fold(command.program)
  stayAfterFailedCd(context.commands)
  for (const command of isShell ? context.commands : [undefined]) {
    for (const rule of rules) {
      if (command && rule.programs !== 'all' && !rule.programs?.includes(command.program)) continue
      try {
        const found = command ? rule.command?.(command, context) : rule.tool?.(context)
        const loss = found && (await found)
        if (loss) yield { ...toListed(loss, command), rule, command, isUnchecked: false }
        else if (command?.isApproximate) requireExact(command, rule)
        const paused = pause(context)
        if (paused) await paused
      } catch (error) {
        yield { ...toListed(describeFailure(error, rule)), rule, command, isUnchecked: true }
      }
    }
  }
}

function toListed(loss: NonNullable<Loss>, command?: Command): ListedLoss {
  if (typeof loss === 'string') return listedLoss(loss, { isComplete: false })
  const isExact = !command || (command.unknown.length === 0 && !command.isApproximate)
  return isExact ? loss : listedLoss(loss.words, { ...loss.lost, isComplete: false })
}

function requireExact(command: Command, rule: Rule): void {
  const tooMuch = 'the line is too long or too deeply nested to work out'
  if (command.program === HIDDEN_CODE) throw new Unchecked(`${tooMuch} all that it runs`)
  if (rule.watches?.(command)) {
    throw new Unchecked(`${tooMuch} what \`${command.program || '>'}\` would act on`)
  }
}

function describeFailure(error: unknown, rule: Rule): string {
  if (error instanceof Unchecked) return error.message
  if (error instanceof GitError) return `git could not say what would be lost (${error.message})`
  return `the rule ${rule.id} failed (${messageOf(error)})`
}
