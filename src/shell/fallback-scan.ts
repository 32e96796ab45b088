import { type Frame, MAX_DEPTH, readRoughly } from './frame.ts'
import { SHELLS } from './interpreters.ts'
import { invoke } from './invoke.ts'
import { recordHiddenCode } from './record.ts'
import { asAssignment, type Value } from './value.ts'

const LEADERS = new Set([...SHELLS, ...'eval if then elif else while until do ! { }'.split(' ')])
const OPERATOR = /(?=\|)|[\n;&()`]+/
const REDIRECTION = />\s*([^\s>]+)/g

/**
 * For code that is too deep or too long to analyse. It ignores quotes and treats all text between
 * two operators as a command, so it errs towards finding too many.
 */
export function fallbackScan(code: string, outer: Frame): void {
  readRoughly(code, outer, (frame) => {
    const segments = code.replace(/["'\\]/g, '').split(OPERATOR)
    for (const text of segments) scanSegment(text, { ...frame, stdin: undefined, depth: MAX_DEPTH })
  })
}

function scanSegment(text: string, outer: Frame): void {
  const { scope } = outer
  const written = Array.from(
    text.matchAll(REDIRECTION),
    ([, path = '']) => scope.resolve(path) ?? `/$PWD/${path}`,
  )
  const frame = written.length > 0 ? { ...outer, writes: written, truncates: written } : outer
  const words = text.match(/[^\s|]+/g) ?? []
  for (const word of words) {
    const [name] = asAssignment({ text: word }) ?? []
    if (name) scope.forget(name)
  }
  const start = words.findIndex((word) => !LEADERS.has(word) && !/^(-|\$$|\w+=)/.test(word))
  if (start >= 0) invoke(words.slice(start).map(toValue), frame)
  // A shell at the end of a pipe runs text that this scan does not follow.
  else if (text.startsWith('|') && words.length > 0) recordHiddenCode(frame)
}

function toValue(text: string): Value {
  return { text, isGlob: /[*?[]/.test(text), isUnknown: /^~|[${]/.test(text) }
}
