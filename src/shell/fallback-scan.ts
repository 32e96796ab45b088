import { type Frame, MAX_DEPTH } from './frame.ts'
import { SHELLS } from './interpreters.ts'
import { invoke } from './invoke.ts'
import { Scope } from './scope.ts'
import type { Value } from './value.ts'

const LEADERS = new Set([...SHELLS, ...'eval if then elif else while until do ! { }'.split(' ')])

/**
 * For code that is too deep or too long to analyse. It ignores quotes and treats all text between
 * two operators as a command, so it errs towards finding too many.
 */
export function fallbackScan(code: string, outer: Frame): void {
  const { approximated } = outer.analysis
  if (approximated.has(code)) return
  approximated.add(code)

  for (const segment of code.replace(/["'\\]/g, '').split(/[\n;&|()`]+/)) {
    const words = segment.match(/\S+/g) ?? []
    const start = words.findIndex((word) => !LEADERS.has(word) && !/^(-|\$$|\w+=)/.test(word))
    if (start < 0) continue
    const scope = new Scope(undefined, outer.scope.home)
    invoke(words.slice(start).map(toValue), { ...outer, scope, stdin: undefined, depth: MAX_DEPTH })
  }
}

function toValue(text: string): Value {
  return { text, isGlob: /[*?[]/.test(text), isUnknown: /^~|[${]/.test(text) }
}
