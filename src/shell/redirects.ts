import { posix } from 'node:path'
import type { HereDoc, Redirect, Redirection } from 'unbash'
import { type Frame, stream } from './frame.ts'
import type { Value } from './value.ts'
import { expandHeredoc, expandText, expandWord } from './words.ts'

const TERMINALS = ['/dev/stderr', '/dev/tty', '/dev/fd/2']
const TRUNCATING = ['>', '>|', '&>', '>&']

/** The frame that a command runs in after its redirections. Targets expand in `capturing`. */
export function redirect(all: readonly Redirection[], frame: Frame, capturing: Frame): Frame {
  if (all.length === 0) return frame
  const { reads, writes, truncates } = frame
  const result = { ...frame, reads: [...reads], writes: [...writes], truncates: [...truncates] }
  for (const node of all) {
    if (node.type === 'HereDoc') {
      result.stdin = stream('pipe', heredoc(node, capturing))
    } else if (node.target && node.type === 'HereString') {
      const value = expandText(node.target, capturing)
      result.stdin = stream('pipe', { ...value, text: `${value.text}\n` })
    } else if (node.target && node.type === 'Redirect') {
      for (const target of expandWord(node.target, capturing)) open(node, target, result)
    }
  }
  return result
}

function heredoc({ body, operator, delimiter }: HereDoc, frame: Frame): Value {
  const value = delimiter?.quoted ? { text: body.text } : expandHeredoc(body, frame)
  return operator === '<<-' ? { ...value, text: value.text.replace(/^\t+/gm, '') } : value
}

function open(
  { operator, descriptor }: Redirect,
  { text: target, isApproximate }: Value,
  frame: Frame,
): void {
  const isInput = operator.startsWith('<')
  const isStdout =
    !isInput && (!descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1))
  const isDuplicate = operator.endsWith('&') && /^(\d+-?|-)$/.test(target)
  if (target === '/dev/stdout' || (isDuplicate && target === '1')) return

  if (isDuplicate || TERMINALS.includes(target) || target.startsWith('>(')) {
    if (isStdout) frame.stdout = stream(target === '-' ? 'file' : 'terminal')
    return
  }
  if (target.startsWith('<(')) return

  // A folder that is known only at run time stays as written, like any other unknown part.
  const path = frame.scope.resolve(target) ?? posix.resolve('/$PWD', target)
  if (isApproximate) frame.scope = Object.assign(frame.scope.fork(), { isApproximate })
  if (isInput) frame.reads.push(path)
  if (isInput && !descriptor) frame.stdin = undefined
  if (operator !== '<' && operator !== '<&') frame.writes.push(path)
  if (TRUNCATING.includes(operator)) frame.truncates.push(path)
  if (isStdout) frame.stdout = stream('file')
}
