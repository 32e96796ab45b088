import type { Machine } from '../core/host.ts'
import { quote } from '../system/quote.ts'

/** For a host that runs hooks in the account's shell, which may be fish or another that is not POSIX. */
export function inAccountShell(command: string, { shell = '' }: Machine): string {
  return /\/(fish|nu|t?csh|elvish|xonsh)$/.test(shell) ? `/bin/sh -c ${quote(command)}` : command
}
