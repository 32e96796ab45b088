import { type Frame, MAX_DEPTH } from './frame.ts'
import { SHELLS } from './interpreters.ts'
import { invoke } from './invoke.ts'
import { Scope } from './scope.ts'
import type { Value } from './value.ts'

const LEADERS = new Set([...SHELLS, ...'eval if then elif else while until do ! { }'.split(' ')])

/**
 * The reading of last resort, for code past a bound. It ignores quotes and takes every stretch
 * between two operators for a command, so it errs towards seeing too many.
 */
export function skim(code: string, outer: Frame): void {
  const { skimmed } = outer.analysis
  if (skimmed.has(code)) return
  skimmed.add(code)

  for (const stretch of code.replace(/["'\\]/g, '').split(/[\n;&|()`]+/)) {
    const words = stretch.match(/\S+/g) ?? []
    const start = words.findIndex((word) => !LEADERS.has(word) && !/^(-|\$$|\w+=)/.test(word))
    if (start < 0) continue
    const scope = new Scope(undefined, outer.scope.home)
    invoke(words.slice(start).map(toValue), { ...outer, scope, stdin: undefined, depth: MAX_DEPTH })
  }
}

function toValue(text: string): Value {
  return { text, isGlob: /[*?[]/.test(text), isUnknown: /^~|[${]/.test(text) }
}
