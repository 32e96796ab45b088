import type { ChildProcess } from 'node:child_process'
import type { Readable } from 'node:stream'
import { killGroup, releaseGroup, spawnGroup } from '../system/group.ts'
import type { ProcessResult } from './spec/output.ts'

const MOST_STDERR = 64 * 1024
/** For a child that left the group and still holds the streams. */
const DRAIN_MS = 100

export interface Launch {
  command: [string, ...string[]]
  cwd: string
  env: NodeJS.ProcessEnv
  input: string
  timeoutMs: number
  maxOutput: number
  /** What the hook starts in the background outlives it. */
  sparesChildren?: boolean
}

export interface Running {
  done: Promise<ProcessResult & { stderr: Buffer }>
  stop: () => void
}

/** Runs one hook in a process group of its own, which ends with it. */
export function startHook(launch: Launch): Running {
  const { command, cwd, env, input, timeoutMs, maxOutput, sparesChildren } = launch
  const child: ChildProcess = spawnGroup(command, ['pipe', 'pipe', 'pipe', 'ignore', 'ignore'], {
    cwd,
    env,
  })
  const stop = (): void => killGroup(child)
  const stdout = collect(child.stdout, maxOutput, stop)
  const stderr = collect(child.stderr, MOST_STDERR)
  // A hook need not read its payload.
  child.stdin?.on('error', () => undefined).end(input)

  const done = new Promise<ProcessResult & { stderr: Buffer }>((resolve) => {
    const run = { timedOut: false, notRun: false, exit: 0 as ProcessResult['exit'] }
    let timer = setTimeout(() => {
      run.timedOut = true
      stop()
    }, timeoutMs)
    const finish = (): void => {
      clearTimeout(timer)
      for (const stream of child.stdio) stream?.destroy()
      resolve({ ...run, stdout: stdout(), stderr: stderr() })
    }
    child.on('close', finish)
    child.on('error', () => {
      run.notRun = true
      finish()
    })
    child.on('exit', (code, signal) => {
      run.exit = code ?? signal ?? 1
      if (sparesChildren) releaseGroup(child)
      else stop()
      clearTimeout(timer)
      timer = setTimeout(finish, DRAIN_MS)
    })
  })
  return { done, stop }
}

/** Keeps a little more than the limit, so that going over it can be seen. */
function collect(stream: Readable | null, limit: number, onExcess?: () => void): () => Buffer {
  const chunks: Buffer[] = []
  let size = 0
  stream?.on('data', (chunk: Buffer) => {
    if (size <= limit) chunks.push(chunk)
    size += chunk.length
    if (size > limit) onExcess?.()
  })
  return () => Buffer.concat(chunks)
}
