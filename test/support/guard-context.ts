import { join } from 'node:path'
import type { Tool } from '../../src/core/events.ts'
import type { GuardContext, Rule } from '../../src/plugins/guard/rule.ts'
import { analyse } from '../../src/shell/index.ts'
import { homeAt } from '../../src/system/home.ts'

/** One command line for each line of the text. */
export function lines(text: TemplateStringsArray): string[] {
  return String.raw(text).trim().replaceAll('\\${', '${').split(/\n\s*/)
}

/** A call made in `project`, under the given home. A line is only analysed, never run. */
export function contextOf(call: string | Partial<Tool>, userHome = '/nowhere/user'): GuardContext {
  const cwd = join(userHome, 'project')
  const details =
    typeof call === 'string'
      ? { command: call, commands: analyse(call, { cwd, home: userHome }) }
      : call
  const tool: Tool = {
    kind: 'execute',
    name: 'tool',
    input: {},
    paths: [],
    commands: [],
    ...details,
  }
  return {
    tool,
    commands: tool.commands,
    cwd,
    worktree: cwd,
    userHome,
    belay: homeAt(join(userHome, '.belay')),
    settings: { off: [], protected_branches: [], secret_files: [] },
  }
}

/** The first loss that one of these rules finds. */
export async function lossBy(
  rules: readonly Rule[],
  context: GuardContext,
): Promise<string | undefined> {
  const losses = rules.flatMap((rule) => {
    if (context.tool.command === undefined) return [rule.tool?.(context)]
    const shown = context.commands.filter(
      ({ program }) => rule.programs === 'all' || rule.programs?.includes(program),
    )
    return shown.map((command) => rule.command?.(command, context))
  })
  return (await Promise.all(losses)).find(Boolean)
}
