/** GNU's tools as Homebrew and the BSDs name them. */
const GNU_PREFIX =
  /^g(?=(?:rm|rmdir|unlink|shred|truncate|mv|cp|ln|install|dd|tee|touch|chmod|chown|chgrp|find|xargs|sed|grep|cat|tac|head|tail|cut|sort|ls|base64|echo|printf|printenv|env|nice|nohup|stdbuf|time|timeout|mktemp|realpath)$)/

/** A word after expansion. What is known only at run time stays in `text` as written. */
export interface Value {
  text: string
  isGlob?: boolean
  isUnknown?: boolean
  /** It could have been worked out, but for a limit of the analysis. */
  isApproximate?: boolean
}

export function unknown(text: string): Value {
  return { text, isUnknown: true }
}

export function approximate(text: string): Value {
  return { text, isUnknown: true, isApproximate: true }
}

export function textsOf(values: readonly Value[]): string[] {
  return values.map(({ text }) => text)
}

export function join(values: readonly Value[], separator = ' '): Value {
  return {
    text: textsOf(values).join(separator),
    isGlob: values.some(({ isGlob }) => isGlob),
    isUnknown: values.some(({ isUnknown }) => isUnknown),
    isApproximate: values.some(({ isApproximate }) => isApproximate),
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
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1)
  return /\.exe$/i.test(name) ? name.slice(0, -4).toLowerCase() : name.replace(GNU_PREFIX, '')
}
