import { baseEnvironment } from '../../../config/installation.ts'
import { currentBranch, GitError, type GitOptions, runGit } from '../../../system/git.ts'
import type { Loss, Scene } from '../rule.ts'

/** Several rules ask the same about one call, and no answer outlives that call. */
const answers = new WeakMap<Scene, Map<string, Promise<string>>>()

/** For questions about refs and settings. One that reads the files needs `withoutFilters` too. */
export function askGit(scene: Scene, folder: string, args: readonly string[]): Promise<string> {
  const known = answers.get(scene) ?? new Map<string, Promise<string>>()
  const question = [folder, ...args].join('\0')
  const answer = known.get(question) ?? runGit(folder, args, optionsFor(scene))
  answers.set(scene, known.set(question, answer))
  return answer
}

export function branchOf(scene: Scene, top: string): Promise<string | undefined> {
  return currentBranch(top, optionsFor(scene))
}

export async function settingsOf(scene: Scene, top: string): Promise<Map<string, string>> {
  const listing = await askGit(scene, top, ['config', '--list', '-z'])
  const entries = listing.split('\0').map((entry): [string, string] => {
    const [name = '', ...value] = entry.split('\n')
    return [name, value.join('\n')]
  })
  return new Map(entries)
}

/** Options that switch off the filters git would run on a file before comparing it. */
export async function withoutFilters(scene: Scene, top: string): Promise<string[]> {
  const settings = await settingsOf(scene, top)
  const names = [...settings.keys()].filter((name) => name.startsWith('filter.'))
  if (names.some((name) => /[=\ufffd]/.test(name))) {
    throw new GitError('it has a filter that cannot be switched off')
  }
  return names.flatMap((name) => ['-c', `${name}=`])
}

/** A destructive command whose loss cannot be looked up is stopped. */
export async function orUnanswered(look: () => Loss | Promise<Loss>): Promise<Loss> {
  try {
    return await look()
  } catch (error) {
    if (!(error instanceof GitError)) throw error
    return `Git could not say what would be lost: ${error.message}`
  }
}

function optionsFor(scene: Scene): GitOptions {
  return { env: { ...baseEnvironment(scene.belay), HOME: scene.userHome } }
}
