import { join } from 'node:path'
import { quote } from '../../../src/system/quote.ts'
import { CLIENTS, type ClientId } from '../clients/index.ts'
import { runInNamespace } from '../namespace.ts'
import { BASE_ENV } from '../run.ts'
import { assertScratch } from '../scratch.ts'

export const GIT_PORT = 18_081

export interface CommandsJob {
  /** Each repository in this folder is served under its name. */
  repositories: string
  /** Shell lines. The first word of each is replaced by the client's program. */
  lines: string[]
  cwd: string
  env: Record<string, string>
}

/** Runs a client's plugin commands in a scratch home. Throws with their output if one fails. */
export async function runCommands(
  id: ClientId,
  { home, cwd, repositories, lines }: Omit<CommandsJob, 'env'> & { home: string },
): Promise<void> {
  for (const folder of [home, cwd]) assertScratch(folder)
  const { executable, prepare } = CLIENTS[id]
  const { env } = prepare({ home, cwd, prompt: '' })
  // Offline, these would not fetch from git on loopback either.
  for (const name of ['npm_config_offline', 'PI_OFFLINE']) delete env[name]
  const job: CommandsJob = {
    repositories,
    cwd,
    lines: lines.map((line) => line.replace(/^\S+/, () => quote(executable))),
    env: { ...BASE_ENV, ...env, HOME: home, npm_config_fetch_retries: '0' },
  }
  const entry = join(import.meta.dirname, 'inside.ts')
  const { exitCode, output } = await runInNamespace<{ exitCode: number; output: string }>(
    entry,
    job,
  )
  if (exitCode !== 0) throw new Error(`${lines.join('\n')}\n${output}`)
}
