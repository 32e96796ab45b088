import { execFile, execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { networkInterfaces, tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { ClientId } from './clients/index.ts'
import type { ModelRequest } from './model.ts'
import { PATH } from './path.ts'
import type { Lane, Step } from './script.ts'
import type { Move } from './terminal.ts'
import { typescriptCommand } from './typescript.ts'

export interface Job {
  id: ClientId
  args: string[]
  cwd: string
  env: Record<string, string>
  lanes: Lane[]
  timeoutMs: number
  terminal?: readonly Move[]
  failWith?: number
  service?: string
}

export interface Outcome {
  /** Null when a signal ended the client. */
  exitCode: number | null
  timedOut: boolean
  /** In a terminal, the last screen. */
  stdout: string
  stderr: string
  /** In a terminal, the screen after each wait. */
  screens: string[]
  requests: ModelRequest[]
  /** The steps that the client never asked for. */
  unplayed: Step[]
}

const UNSHARE_ARGS = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  ...['--net', '--pid', '--fork', '--kill-child', '--mount-proc'],
]

/**
 * Runs a client and its model where they can reach, and signal, only each other. The `entry` script
 * starts both. It finds the job in `job.json`, and leaves the result in `outcome.json`.
 */
export async function runInNamespace<Result>(
  entry: string,
  job: Pick<Job, 'env'>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'belay-rig-'))
  try {
    const TMPDIR = join(folder, 'tmp')
    await mkdir(TMPDIR)
    const env = { PATH, TMPDIR, ...job.env }
    await writeFile(join(folder, 'job.json'), JSON.stringify({ ...job, env }))
    const args = [...UNSHARE_ARGS, ...typescriptCommand(entry)]
    await promisify(execFile)('unshare', args, { cwd: folder, env: { PATH } })
    return JSON.parse(await readFile(join(folder, 'outcome.json'), 'utf8'))
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** The first thing that an entry script does. */
export function enterNamespace(): void {
  if (process.pid !== 1 || Object.keys(networkInterfaces()).length > 0) {
    throw new Error('A client only starts in fresh network and PID namespaces.')
  }
  execFileSync('ip', ['link', 'set', 'lo', 'up'])
}
