import { visit } from 'jsonc-parser'

export const DEEPEST = 64

/** JSON without repeated keys or lone surrogates. Integers are `bigint`, to tell 5 from 5.0. */
export function parseStrictJson(text: string): unknown {
  JSON.parse(text)
  const top: unknown[] = []
  const open: (unknown[] | Record<string, unknown>)[] = [top]
  let key = ''
  const put = (value: unknown): void => {
    const holder = open.at(-1) ?? top
    if (Array.isArray(holder)) holder.push(value)
    else holder[key] = value
  }
  const begin = (holder: unknown[] | Record<string, unknown>): void => {
    put(holder)
    if (open.push(holder) > DEEPEST + 1) throw new Error(`it is nested more than ${DEEPEST} deep`)
  }
  const whole = (string: string): string => {
    if (/\p{Surrogate}/u.test(string)) throw new Error('it has half a character in a string')
    return string
  }
  visit(text, {
    onObjectBegin: () => begin(Object.create(null)),
    onArrayBegin: () => begin([]),
    onObjectEnd: () => open.pop(),
    onArrayEnd: () => open.pop(),
    onObjectProperty(name) {
      if (name in (open.at(-1) ?? top)) throw new Error('it repeats a key')
      key = whole(name)
    },
    onLiteralValue(value, offset, length) {
      const spelling = text.slice(offset, offset + length)
      if (typeof value === 'string') put(whole(value))
      else put(/^-?\d+$/.test(spelling) ? BigInt(spelling) : value)
    },
  })
  return top[0]
}
