// A shell that prints as it starts spoils a hook's JSON. Only exit code 2 then still stops the call.
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Environment } from '../core/host.ts'

/** Whether the shell reads a start-up file of the user's before it runs a hook's command. */
export function mayGreet(shell: string, env: Environment): boolean {
  const has = (name: string, folder = env.HOME): boolean =>
    folder !== undefined && existsSync(join(folder, name))
  switch (basename(shell)) {
    case 'sh':
    case 'bash':
      // With no shell above it, bash may take itself for a remote one, and read `.bashrc`.
      return Boolean(env.BASH_ENV) || (!Number(env.SHLVL) && has('.bashrc'))
    case 'zsh':
      return has('.zshenv', env.ZDOTDIR)
    default:
      return true
  }
}
