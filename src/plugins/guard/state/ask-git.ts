import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { baseEnvironment } from '../../../config/installation.ts'
import { clip, oneLine } from '../../../core/text.ts'
import { placeOf } from '../../../system/project.ts'
import type { Loss, Scene } from '../rule.ts'

const DEADLINE_MS = 3000
const LONGEST_ANSWER = 32 * 1024 * 1024

const INERT_SETTINGS = ['core.fsmonitor=', `core.hooksPath=${devNull}`, 'log.showSignature=false']

const INERT_ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  // An older git fetches lazily all the same, but cannot without a protocol.
  GIT_ALLOW_PROTOCOL: '',
  LC_ALL: 'C',
}

class Unanswered extends Error {}

/** Several rules ask the same about one call, and no answer outlives that call. */
const answers = new WeakMap<Scene, Map<string, Promise<string>>>()

/** The top of the checkout that holds a path, if one does. */
export function checkoutOf(path: string): string | undefined {
  const { worktree } = placeOf(path)
  return existsSync(join(worktree, '.git')) ? worktree : undefined
}

/** For questions about refs and settings. One that reads the files needs `withoutFilters` too. */
export function askGit(scene: Scene, folder: string, args: readonly string[]): Promise<string> {
  const known = answers.get(scene) ?? new Map<string, Promise<string>>()
  const question = [folder, ...args].join('\0')
  const answer = known.get(question) ?? run(scene, folder, args)
  answers.set(scene, known.set(question, answer))
  return answer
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
    throw new Unanswered('it has a filter that cannot be switched off')
  }
  return names.flatMap((name) => ['-c', `${name}=`])
}

/** A destructive command whose loss cannot be looked up is stopped. */
export async function orUnanswered(look: () => Loss | Promise<Loss>): Promise<Loss> {
  try {
    return await look()
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error
    return `Git could not say what would be lost: ${error.message}`
  }
}

function run(scene: Scene, folder: string, args: readonly string[]): Promise<string> {
  const inert = ['--no-pager', ...INERT_SETTINGS.flatMap((setting) => ['-c', setting])]
  const options = {
    env: { ...baseEnvironment(scene.belay), HOME: scene.userHome, ...INERT_ENVIRONMENT },
    // Started elsewhere, so that a relative PATH entry finds no `git` in the repository.
    cwd: '/',
    timeout: DEADLINE_MS,
    killSignal: 'SIGKILL',
    maxBuffer: LONGEST_ANSWER,
  } as const
  return new Promise((resolve, reject) => {
    execFile('git', ['-C', folder, ...inert, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      const cause = error.killed ? `no answer in ${DEADLINE_MS} ms` : stderr || error.message
      reject(new Unanswered(clip(oneLine(cause), 200)))
    })
  })
}
