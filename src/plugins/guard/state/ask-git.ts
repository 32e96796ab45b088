import { baseEnvironment } from '../../../config/installation.ts'
import { currentBranch, GitError, type GitOptions, runGit } from '../../../system/git.ts'
import type { GuardContext } from '../rule.ts'
import { perCall } from './per-call.ts'
import { msLeft } from './time-limit.ts'

/** The agent's variables that tell git where the user's settings and ignore rules are. */
export const GIT_VARIABLES = ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL']

const answerTo = perCall((context, question: string) => {
  const [folder = '', ...args] = question.split('\0')
  return runGit(folder, args, gitOptions(context))
})

/** For questions about refs and settings. One that reads the files needs `withoutFilters` too. */
export function askGit(
  context: GuardContext,
  folder: string,
  args: readonly string[],
): Promise<string> {
  const words = [folder, ...args].map((word) => word.replaceAll('\0', ''))
  return answerTo(context, words.join('\0'))
}

export const branchOf = perCall((context, top: string) => currentBranch(top, gitOptions(context)))

/** A setting that is given no value is true. */
export const settingsOf = perCall(async (context, top: string) => {
  const listing = await askGit(context, top, ['config', '--list', '-z'])
  const entries = listing.split('\0').map((entry): [string, string] => {
    const [name = '', ...value] = entry.split('\n')
    return [name, value.length > 0 ? value.join('\n') : 'true']
  })
  return new Map(entries)
})

/** Options that switch off the filters git would run on a file before comparing it. */
export async function withoutFilters(context: GuardContext, top: string): Promise<string[]> {
  const settings = await settingsOf(context, top)
  const names = [...settings.keys()].filter((name) => name.startsWith('filter.'))
  if (names.some((name) => /[=\ufffd]/.test(name))) {
    throw new GitError('it has a filter that cannot be switched off')
  }
  return names.flatMap((name) => ['-c', `${name}=`])
}

export function gitOptions(context: GuardContext): GitOptions {
  const { belay, env, userHome } = context
  const given = Object.fromEntries(GIT_VARIABLES.map((name) => [name, env[name]]))
  return {
    env: { ...baseEnvironment(belay), ...given, HOME: userHome },
    timeoutMs: msLeft(context),
  }
}
