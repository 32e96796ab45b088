import { ROOT_PREFIX } from './manifests.ts'

/** Node is a finding of the `interpreter` rule, which leaves this one to judge the rest of the line. */
const RUNNERS = ['sh', 'bash', '/bin/sh', '/bin/bash', 'node']
const PLAIN_WORD = /^[\w.,:=@+/-]+$/
const PLAIN_PATH = /^[\p{L}\p{N}_ .@+/-]+$/u
const QUOTED_OR_BARE = /(?:"[^"]*"|[^ "])+|"/g

/**
 * The script that a command runs, as written from its root variable. Undefined if it might do more.
 * Only one simple form is accepted, so the check need not parse as a host's shell does.
 */
export function scriptOf(command: string): string | undefined {
  const [runner = '', word = '', ...rest] = command.match(QUOTED_OR_BARE) ?? []
  const script = word.replaceAll('"', '')
  // A quote inside the variable's name would make it another variable.
  const startsAtRoot = ROOT_PREFIX.test(word.replace(/^"/, '').replace('"/', '/'))
  const isPlain = (argument: string): boolean =>
    PLAIN_WORD.test(argument.replace(/^(["'])(.*)\1$/, '$2'))
  const runsOnlyScript =
    RUNNERS.includes(runner) &&
    startsAtRoot &&
    PLAIN_PATH.test(script.replace(ROOT_PREFIX, '')) &&
    rest.every(isPlain)
  return runsOnlyScript ? script : undefined
}
