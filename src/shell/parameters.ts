import type { ParameterDefaultOperation, ParameterExpansionPart, Word } from 'unbash'
import { type Frame, spendBudget } from './frame.ts'
import { approximate, join, type Value } from './value.ts'

/** Values up to this size cost nothing, so `$HOME` is known however much work went before. */
const FREE_SIZE = 256

type Items = readonly Value[] | undefined

/** The value of `$name`, or the elements of an array. `undefined` if it is unknown. */
export function lookUp(name: string, frame: Frame): Items {
  const items = frame.scope.get(name)
  const size = items?.reduce((sum, { text }) => sum + text.length + 8, 0) ?? 0
  return size <= FREE_SIZE || spendBudget(frame, size) ? items : [approximate(`$${name}`)]
}

/** The value of `${…}`. `operand` is its default or pattern, already expanded. */
export function expandParameter(part: ParameterExpansionPart, operand: Value, frame: Frame): Items {
  const { parameter, prefix, index, operation } = part
  if (prefix) return undefined
  const all = lookUp(parameter, frame)
  if (all?.some(({ isApproximate }) => isApproximate)) return [approximate(part.text)]
  const items = select(all, index)
  if (!operation) return items

  if (operation.type === 'Default') {
    const result = withDefault(items, operation, operand)
    if (result && operation.operator.endsWith('=')) frame.scope.set(parameter, result)
    return result
  }
  if (operation.type !== 'Remove' || !items || join(items).isUnknown) return undefined
  if (operand.isUnknown || /[*?[]/.test(operand.text)) return undefined
  return items.map((item) => ({ ...item, text: trim(item.text, operation.operator, operand.text) }))
}

function select(items: Items, index: Word | undefined): Items {
  if (!index || index.text === '@' || index.text === '*') return items
  const item = items?.at(Number(index.text))
  return item && /^-?\d+$/.test(index.text) ? [item] : undefined
}

/** A variable that the line does not set is taken to be unset, so that its default applies. */
function withDefault(items: Items, { operator }: ParameterDefaultOperation, operand: Value): Items {
  if (operator.endsWith('?')) return items
  const isSet = items?.some(({ text }) => text !== '' || !operator.startsWith(':'))
  if (operator.endsWith('+')) return items && (isSet ? [operand] : [])
  if (isSet) return items
  // An empty default says nothing of the value: `${X:-}` only quiets `set -u`.
  return items || operand.text !== '' ? [operand] : undefined
}

function trim(text: string, operator: string, affix: string): string {
  if (operator.startsWith('#')) return text.startsWith(affix) ? text.slice(affix.length) : text
  return text.endsWith(affix) ? text.slice(0, text.length - affix.length) : text
}
