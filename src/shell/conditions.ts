// Which branches of a script file run. A script often holds many tasks, of which its arguments choose
// one, so a branch that depends on a value which is not known is left out. On the line itself every
// branch counts.
import type { Case, CaseItem, SyntaxNode, Word } from 'unbash'
import { type Frame, stream, subshell } from './frame.ts'
import { join, type Value } from './value.ts'
import { wildcard } from './wildcard.ts'
import { expandText } from './words.ts'

/** `undefined` for a condition that compares no values, such as a command or a test of a file. */
export type Outcome = boolean | 'unknown' | undefined

export function outcomeOf(node: SyntaxNode | undefined, frame: Frame): Outcome {
  if (frame.scripts.length === 0 || !node) return undefined
  const test = (words: Word[], operator?: string): Outcome => {
    const values = words.map((word) => peek(word, frame))
    return compare(operator ? values.toSpliced(-1, 0, { text: operator }) : values)
  }
  switch (node.type) {
    case 'CompoundList':
      return outcomeOf(node.commands.at(-1)?.command, frame)
    case 'TestCommand':
      return outcomeOf(node.expression, frame)
    case 'TestUnary':
      return test([node.operand], node.operator)
    case 'TestBinary':
      return test([node.left, node.right], node.operator)
    case 'AndOr':
      return combine(node.commands, node.operators[0] === '&&', frame)
    case 'TestLogical':
      return combine(node.operands, node.operator === '&&', frame)
    case 'Command': {
      const name = node.name ? peek(node.name, frame) : { text: '' }
      if (name.isUnknown) return 'unknown'
      if (name.text === 'true' || name.text === 'false') return name.text === 'true'
      if (name.text !== '[' && name.text !== 'test') return undefined
      return test(node.args.filter((arg): arg is Word => arg.type === 'Word' && arg.text !== ']'))
    }
    default:
      return undefined
  }
}

/** The one item of a `case` that runs, or none. */
export function chosenItem({ word, items }: Case, frame: Frame): CaseItem | undefined {
  const { text, isUnknown } = peek(word, frame)
  const fits = (each: Word): boolean => wildcard(peek(each, frame).text)(text)
  return isUnknown ? undefined : items.find(({ pattern }) => pattern.some(fits))
}

function combine(nodes: readonly SyntaxNode[], needsAll: boolean, frame: Frame): Outcome {
  const outcomes = nodes.map((node) => outcomeOf(node, frame))
  if (outcomes.includes(!needsAll)) return !needsAll
  if (outcomes.includes('unknown')) return 'unknown'
  return outcomes.includes(undefined) ? undefined : needsAll
}

function compare(values: Value[]): Outcome {
  const operator = values.at(-2)?.text ?? '-n'
  const [left = '', right = ''] = [values.at(-3)?.text, values.at(-1)?.text]
  const outcomes: Record<string, () => boolean> = {
    '-n': () => right !== '',
    '-z': () => right === '',
    '=': () => wildcard(right)(left),
    '==': () => wildcard(right)(left),
    '!=': () => !wildcard(right)(left),
    '-eq': () => Number(left) === Number(right),
    '-ne': () => Number(left) !== Number(right),
    '-lt': () => Number(left) < Number(right),
    '-gt': () => Number(left) > Number(right),
  }
  if (!Object.hasOwn(outcomes, operator) || values.length > 3) return undefined
  if (join(values).isUnknown) return 'unknown'
  return outcomes[operator]?.() !== (values[0]?.text === '!')
}

/** A word's value, without recording the commands in it. */
function peek(word: Word, frame: Frame): Value {
  if (/\$\(|`/.test(word.text)) return { text: word.text, isUnknown: true }
  return expandText(word, { ...subshell(frame), stdout: stream('captured') })
}
