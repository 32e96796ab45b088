import { UserError } from '../core/errors.ts'
import type { Host } from '../core/host.ts'
import { didYouMean } from '../core/suggest.ts'
import { claudeCode } from './claude-code/index.ts'
import { codex } from './codex/index.ts'
import { opencode } from './opencode/index.ts'

export const HOSTS: readonly [Host, ...Host[]] = [claudeCode, codex, opencode]

export function hostById(id: string): Host {
  const host = HOSTS.find((each) => each.id === id)
  if (host) return host
  const ids = HOSTS.map((each) => each.id)
  throw new UserError(
    `'${id}' is not a host. The hosts are ${ids.join(', ')}.${didYouMean(id, ids)}`,
  )
}
