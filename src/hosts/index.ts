import { UserError } from '../core/errors.ts'
import type { Host } from '../core/host.ts'
import { didYouMean } from '../core/suggest.ts'
import { oneLine } from '../core/text.ts'
import { claudeCode } from './claude-code/index.ts'
import { cline } from './cline/index.ts'
import { codex } from './codex/index.ts'
import { copilot } from './copilot/index.ts'
import { cursor } from './cursor/index.ts'
import { geminiCli } from './gemini-cli/index.ts'
import { grok } from './grok/index.ts'
import { kilo } from './kilo/index.ts'
import { opencode } from './opencode/index.ts'
import { pi } from './pi/index.ts'
import { qwen } from './qwen/index.ts'

export const HOSTS: readonly [Host, ...Host[]] = [
  claudeCode,
  codex,
  geminiCli,
  copilot,
  opencode,
  cursor,
  pi,
  qwen,
  kilo,
  cline,
]

/** Hosts that are not wired themselves: they reach Belay by running other hosts' hook files. */
export const GUESTS: readonly Host[] = [grok]

export function findHost(id: string | undefined): Host | undefined {
  return [...HOSTS, ...GUESTS].find((each) => each.id === id)
}

/** The name that people know a host by. */
export function titleOf(id: string): string {
  return findHost(id)?.title ?? oneLine(id)
}

export function hostById(id: string): Host {
  const host = findHost(id)
  if (host) return host
  const ids = HOSTS.map((each) => each.id)
  throw new UserError(
    `'${id}' is not a host. The hosts are ${ids.join(', ')}.${didYouMean(id, ids)}`,
  )
}
