import { baseEnvironment } from '../../../config/installation.ts'
import { currentBranch, GitError, type GitOptions, runGit } from '../../../system/git.ts'
import type { GuardContext, Loss } from '../rule.ts'

/** Cached for one tool call, since several rules run the same git commands. */
const answers = new WeakMap<GuardContext, Map<string, Promise<string>>>()

/** For questions about refs and settings. One that reads the files needs `withoutFilters` too. */
export function askGit(
  context: GuardContext,
  folder: string,
  args: readonly string[],
): Promise<string> {
  const known = answers.get(context) ?? new Map<string, Promise<string>>()
  const question = [folder, ...args].join('\0')
  const answer = known.get(question) ?? runGit(folder, args, optionsFor(context))
  answers.set(context, known.set(question, answer))
  return answer
}

export function branchOf(context: GuardContext, top: string): Promise<string | undefined> {
  return currentBranch(top, optionsFor(context))
}

export async function settingsOf(context: GuardContext, top: string): Promise<Map<string, string>> {
  const listing = await askGit(context, top, ['config', '--list', '-z'])
  const entries = listing.split('\0').map((entry): [string, string] => {
    const [name = '', ...value] = entry.split('\n')
    return [name, value.join('\n')]
  })
  return new Map(entries)
}

/** Options that switch off the filters git would run on a file before comparing it. */
export async function withoutFilters(context: GuardContext, top: string): Promise<string[]> {
  const settings = await settingsOf(context, top)
  const names = [...settings.keys()].filter((name) => name.startsWith('filter.'))
  if (names.some((name) => /[=\ufffd]/.test(name))) {
    throw new GitError('it has a filter that cannot be switched off')
  }
  return names.flatMap((name) => ['-c', `${name}=`])
}

/** A destructive command whose loss cannot be looked up is stopped. */
export async function stopIfGitFails(check: () => Loss | Promise<Loss>): Promise<Loss> {
  try {
    return await check()
  } catch (error) {
    if (!(error instanceof GitError)) throw error
    return `Git could not say what would be lost: ${error.message}`
  }
}

function optionsFor(context: GuardContext): GitOptions {
  return { env: { ...baseEnvironment(context.belay), HOME: context.userHome } }
}
