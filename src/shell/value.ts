/** A word after expansion. What is known only at run time stays in `text` as written. */
export interface Value {
  text: string
  isGlob?: boolean
  isUnknown?: boolean
}

export function unknown(text: string): Value {
  return { text, isUnknown: true }
}

export function textsOf(values: readonly Value[]): string[] {
  return values.map(({ text }) => text)
}

export function join(values: readonly Value[], separator = ' '): Value {
  return {
    text: textsOf(values).join(separator),
    isGlob: values.some(({ isGlob }) => isGlob),
    isUnknown: values.some(({ isUnknown }) => isUnknown),
  }
}

/** The name and value in a word such as `NAME=value`. */
export function asAssignment(word: Value): [name: string, value: Value] | undefined {
  const name = /^[A-Za-z_]\w*(?==)/.exec(word.text)?.[0]
  if (name === undefined) return undefined
  return [name, { ...word, text: word.text.slice(name.length + 1) }]
}

/** The name of the program that a word starts, also where the word is `$(which name)`. */
export function programName({ text, isUnknown }: Value): string {
  const path = (isUnknown && /^(?:\$\(|`)(?:which|command -v) (\S+)[)`]$/.exec(text)?.[1]) || text
  return path.slice(path.lastIndexOf('/') + 1)
}
