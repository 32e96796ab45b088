// Whether a required command has succeeded since the last change to a file.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { baseEnvironment } from '../../config/installation.ts'
import type { Command } from '../../core/command.ts'
import type { HookEvent } from '../../core/events.ts'
import type { States } from '../../core/hook-context.ts'
import { hostById } from '../../hosts/index.ts'
import { statusOfCall } from '../../hosts/transcripts.ts'
import { runGit } from '../../system/git.ts'
import type { BuiltinContext } from '../builtin.ts'
import type { GuardContext } from '../guard/rule.ts'
import { statsOf } from '../guard/state/disk.ts'
import { perCall } from '../guard/state/per-call.ts'
import { collect, pause } from '../guard/state/time-limit.ts'
import { pathsBelow } from './changed-paths.ts'
import { isOnLine } from './command-pattern.ts'
import { isRunOf, mayChangeFiles, type Required, succeededBefore, withProbe } from './proof.ts'

const LIST_FILES = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']

/** The latest run of a required command. `files` is the fingerprint of the checkout as it ended. */
type Run = {
  status: HookEvent<'post-tool'>['status']
  files: string
  call: string
  transcript: string
}

export type Unmet = 'not-run' | 'failed' | 'changed' | 'changing' | 'unknown'

/** Notes each required command whose outcome is that of this call. */
export async function noteRuns(
  required: readonly Required[],
  { tool, status, cwd, worktree }: HookEvent<'post-tool'>,
  { state, config, transcript = '' }: BuiltinContext,
  call: GuardContext,
): Promise<void> {
  const ran = required.filter((each) => call.commands.some((one) => isRunOf(each, one, worktree)))
  if (ran.length === 0) return
  const commands = withProbe(tool.command ?? '', cwd, config.shell.wrappers)
  const last = commands.length - 1
  const proven = provenAt({ commands, position: last, required, worktree })
  for (const each of ran.filter(proven)) {
    const run: Run = { status, files: await fingerprintOf(call), call: tool.id ?? '', transcript }
    state.session.set(keyOf(each), run)
  }
}

/** Why the command at `position` of the call must wait, if it must. */
export async function findUnmet(
  required: readonly Required[],
  position: number,
  { host, worktree }: HookEvent,
  state: States | undefined,
  call: GuardContext,
): Promise<Unmet | undefined> {
  const { commands } = call
  const line = { commands, position: commands[position]?.parent ?? position, required, worktree }
  const isProven = provenAt(line)
  for (const each of required.filter((one) => !isProven(one))) {
    const run = state?.session.get<Run>(keyOf(each))
    if (!run) return 'not-run'
    const status = statusOf(run, host)
    if (status === 'failed') return 'failed'
    if (run.files !== (await fingerprintOf(call))) return 'changed'
    if (lastChange(line) >= 0) return 'changing'
    if (status === 'unknown') return 'unknown'
  }
  return undefined
}

interface PlaceInLine {
  commands: readonly Command[]
  position: number
  required: readonly Required[]
  worktree: string
}

/** Tells whether the line gets here only after a command succeeded, with no change in between. */
function provenAt(line: PlaceInLine): (required: Required) => boolean {
  const { commands, position, worktree } = line
  const changed = lastChange(line)
  const fresh = succeededBefore(commands, position).filter((at) => at > changed)
  const succeeded = fresh.flatMap((at) => commands[at] ?? [])
  return (required) => succeeded.some((command) => isRunOf(required, command, worktree))
}

function lastChange({ commands, position, required, worktree }: PlaceInLine): number {
  const isChange = (command: Command): boolean =>
    isOnLine(command) &&
    mayChangeFiles(command, worktree) &&
    !required.some((each) => isRunOf(each, command, worktree))
  return commands.slice(0, position).findLastIndex(isChange)
}

/** A host that tells its hooks no exit status may have written it in its transcript by now. */
function statusOf({ status, call, transcript }: Run, host: string): Run['status'] {
  if (status !== 'unknown' || !call || !transcript) return status
  return statusOfCall(hostById(host).transcript, transcript, call)
}

function keyOf({ folder, program, args }: Required): string {
  return `run of ${JSON.stringify([folder, program, ...args])}`
}

/** Changes with any file that git does not ignore, whoever edits it. A commit leaves it the same. */
const fingerprintOf = perCall(async (call): Promise<string> => {
  const hash = createHash('sha256')
  for (const path of [...new Set(await listFiles(call.worktree, call))].sort()) {
    const stats = statsOf(path)
    if (stats && !stats.isDirectory()) {
      hash.update(`${path}\0${stats.mode} ${stats.size} ${stats.mtimeMs}\0`)
    }
    await pause(call, 'the files of the checkout')
  }
  return hash.digest('hex')
})

async function listFiles(top: string, call: GuardContext): Promise<string[]> {
  if (!existsSync(join(top, '.git'))) return await pathsBelow(top, call)
  const listing = await runGit(top, LIST_FILES, { env: baseEnvironment(call.belay) })
  return await collect(call, listing.split('\0').filter(Boolean), (name) => {
    const path = join(top, name)
    // Git lists a submodule as one entry.
    return statsOf(path)?.isDirectory() ? listFiles(path, call) : [path]
  })
}
