import { join } from 'node:path'
import type { Tool } from '../../src/core/events.ts'
import { type Finding, findingsIn } from '../../src/plugins/guard/judge.ts'
import type { GuardContext, Rule } from '../../src/plugins/guard/rule.ts'
import { RULES } from '../../src/plugins/guard/rules/index.ts'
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
    settings: { off: [], disposable: [], protected_branches: [], secret_files: [] },
    env: {},
  }
}

/** The words of the first finding by these rules. */
export async function lossBy(
  rules: readonly Rule[],
  context: GuardContext,
): Promise<string | undefined> {
  const first = await findingsIn(context, rules).next()
  return first.value?.words
}

/** Every finding in a line, which is only analysed, never run. */
export async function findingsOf(
  line: string,
  userHome: string,
  env: GuardContext['env'] = {},
): Promise<Finding[]> {
  const findings: Finding[] = []
  for await (const finding of findingsIn({ ...contextOf(line, userHome), env }, RULES)) {
    findings.push(finding)
  }
  return findings
}
