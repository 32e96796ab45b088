import type { Command } from '../../core/command.ts'
import { messageOf } from '../../core/errors.ts'
import type { GuardContext, Rule } from './rule.ts'
import { RULES, switchesOf } from './rules/index.ts'

export interface Finding {
  rule: Rule
  loss: string
  /** Absent when the call is not a shell's. */
  command?: Command
}

const MOST_PROGRAMS = 1000
const FOR_TOOLS = RULES.filter(({ tool }) => tool)
const byProgram = new Map<string, Rule[]>()

/** The first loss that a rule finds in this call. Throws if a rule fails. */
export async function judge(
  context: GuardContext,
  off: readonly string[] = [],
): Promise<Finding | undefined> {
  const isShell = context.tool.command !== undefined
  for (const command of isShell ? context.commands : [undefined]) {
    for (const rule of command ? rulesFor(command.program) : FOR_TOOLS) {
      if (off.length > 0 && switchesOf(rule).some((name) => off.includes(name))) continue
      try {
        const found = command ? rule.command?.(command, context) : rule.tool?.(context)
        const loss = found && (await found)
        if (loss) return { rule, loss, command }
      } catch (error) {
        throw new Error(`the rule ${rule.id} failed (${messageOf(error)})`, { cause: error })
      }
    }
  }
  return undefined
}

function rulesFor(program: string): Rule[] {
  const known = byProgram.get(program)
  if (known) return known
  const rules = RULES.filter(({ programs }) => programs === 'all' || programs?.includes(program))
  if (byProgram.size < MOST_PROGRAMS) byProgram.set(program, rules)
  return rules
}
