import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { clip, oneLine } from '../core/text.ts'
import { readText } from './files.ts'
import { gitDirectoriesOf } from './project.ts'

const DEFAULT_TIMEOUT_MS = 3000
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024

/** A repository's own configuration could otherwise make git run a program. */
const SAFE_SETTINGS = ['core.fsmonitor=', `core.hooksPath=${devNull}`, 'log.showSignature=false']

/** Git takes no lock that the user's own git could trip over, and answers in English. */
const SAFE_ENVIRONMENT = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' }

/** An older git ignores `GIT_NO_LAZY_FETCH`, but cannot fetch without a protocol. */
const OFFLINE = { GIT_ALLOW_PROTOCOL: '' }

/** What the `HEAD` file names in a reftable repository, whose real `HEAD` is in a binary table. */
const REFTABLE_PLACEHOLDER = '.invalid'

export interface GitOptions {
  /** The whole environment of git. It needs `PATH`, and `HOME` for the user's settings. */
  env: NodeJS.ProcessEnv
  /** 3 seconds unless given. 0 is no limit. */
  timeoutMs?: number
  /** Lets git reach a remote, with whatever credentials `env` leads to. */
  network?: boolean
}

/** Git failed, ran out of time or could not be started. The message is one short line. */
export class GitError extends Error {
  override name = 'GitError'
  /** Undefined unless git ran to its end. */
  readonly exitCode: number | undefined

  constructor(cause: string, exitCode?: number) {
    super(clip(oneLine(cause), 200))
    this.exitCode = exitCode
  }
}

/**
 * Runs git in a folder and returns what it printed. The repository's hooks and file monitor are
 * off. Its filters and diff drivers are not: a command that reads the work tree must turn them off.
 */
export function runGit(
  folder: string,
  args: readonly string[],
  { env, timeoutMs = DEFAULT_TIMEOUT_MS, network = false }: GitOptions,
): Promise<string> {
  const settings = SAFE_SETTINGS.flatMap((setting) => ['-c', setting])
  const argv = ['-C', folder, '--no-pager', ...settings, ...args]
  const options = {
    env: { ...env, ...SAFE_ENVIRONMENT, ...(network ? {} : OFFLINE) },
    // Started elsewhere, so that a relative PATH entry finds no `git` in the repository.
    cwd: '/',
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT_BYTES,
  } as const
  return new Promise((resolve, reject) => {
    const child = execFile('git', argv, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      const cause = error.killed ? `no answer in ${timeoutMs} ms` : stderr || error.message
      reject(new GitError(cause, typeof error.code === 'number' ? error.code : undefined))
    })
    child.stdin?.end()
  })
}

/** The branch that is checked out, if any. Git is started only in a reftable repository. */
export async function currentBranch(
  worktree: string,
  options: GitOptions,
): Promise<string | undefined> {
  const head = readText(join(gitDirectoriesOf(worktree).own, 'HEAD'))
  const branch = head?.match(/^ref: refs\/heads\/(.+)/)?.[1]
  if (branch !== REFTABLE_PLACEHOLDER) return branch
  return (await runGit(worktree, ['branch', '--show-current'], options)).trim() || undefined
}
