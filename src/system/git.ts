import { once } from 'node:events'
import { devNull } from 'node:os'
import { join } from 'node:path'
import { addAbortSignal } from 'node:stream'
import { messageOf } from '../core/errors.ts'
import { clip, oneLine } from '../core/text.ts'
import { readText } from './files.ts'
import { gitDirectoriesOf } from './project.ts'

const DEFAULT_TIMEOUT_MS = 3000
const MAX_OUTPUT_LENGTH = 32 * 1024 * 1024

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
export async function runGit(
  folder: string,
  args: readonly string[],
  options: GitOptions,
): Promise<string> {
  let output = ''
  await streamGit(folder, args, options, (piece) => {
    output += piece
    if (output.length > MAX_OUTPUT_LENGTH) throw new GitError('its answer is too long')
  })
  return output
}

/** As `runGit`, for long output, which `consume` is given piece by piece. Returns git's warnings. */
export async function streamGit(
  folder: string,
  args: readonly string[],
  { env, timeoutMs = DEFAULT_TIMEOUT_MS, network = false }: GitOptions,
  consume: (piece: string) => void | Promise<void>,
): Promise<string> {
  // These take over a millisecond to load, and most events need no git.
  const { spawn } = await import('node:child_process')
  const { text } = await import('node:stream/consumers')
  const settings = SAFE_SETTINGS.flatMap((setting) => ['-c', setting])
  const child = spawn('git', ['-C', folder, '--no-pager', ...settings, ...args], {
    env: { ...env, ...SAFE_ENVIRONMENT, ...(network ? {} : OFFLINE) },
    // Started elsewhere, so that a relative PATH entry finds no `git` in the repository.
    cwd: '/',
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  })
  const timeout = new AbortController()
  const timer = timeoutMs > 0 ? setTimeout(() => timeout.abort(), timeoutMs) : undefined
  const { signal } = timeout
  const readOutput = async (): Promise<void> => {
    for await (const piece of addAbortSignal(signal, child.stdout).setEncoding('utf8')) {
      await consume(piece)
    }
  }
  try {
    const [[exitCode], warnings] = await Promise.all([
      once(child, 'close', { signal }).catch((error) =>
        Promise.reject(new GitError(messageOf(error))),
      ),
      text(addAbortSignal(signal, child.stderr)),
      readOutput(),
    ])
    if (exitCode !== 0) {
      throw new GitError(warnings || `git ${args[0]} failed`, exitCode ?? undefined)
    }
    return warnings
  } catch (error) {
    child.kill('SIGKILL')
    throw signal.aborted ? new GitError(`no answer in ${timeoutMs} ms`) : error
  } finally {
    clearTimeout(timer)
  }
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
