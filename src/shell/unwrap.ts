import { type Options, parseOptions } from './options.ts'
import { asAssignment, programName, textsOf, type Value } from './value.ts'
import type { Wrapper, Wrappers } from './wrappers.ts'

/** One wrapper, read off the front of a command. */
export interface Layer {
  name: string
  wrapper: Wrapper
  /** The position of the first word that is not the wrapper's own. */
  end: number
  folders: Value[]
  assignments: Value[]
  code?: Value
  /** What `xargs` replaces with each item. */
  placeholder?: string
}

const PYTHON = /^(?:python[\d.]*|py)$/
const splitLists = new Map<string, string[]>()

/** The wrapper whose name is at `start`, if one is. */
export function readLayer(words: Value[], start: number, wrappers: Wrappers): Layer | undefined {
  const name = programName(words[start] ?? { text: '' })
  const wrapper = wrappers.get(name)
  if (!wrapper) return PYTHON.test(name) ? readPython(words, start) : undefined
  const layer: Layer = { name, wrapper, end: start + 1, folders: [], assignments: [] }

  // A declared wrapper may have an option among its words, so those are tried first.
  for (;;) {
    if (enterSubcommand(layer, words, wrappers)) continue
    if (readOptions(layer, words).has(...list(layer.wrapper.inert))) return undefined
    if (!enterSubcommand(layer, words, wrappers)) break
  }
  if (layer.wrapper.isPrefix) return undefined

  for (let left = layer.wrapper.operands ?? 0; left > 0 && layer.end < words.length; left--) {
    layer.end++
    readOptions(layer, words)
  }
  while (layer.name.startsWith('mise ') && words[layer.end]?.text.includes('@')) {
    layer.end++
    readOptions(layer, words)
  }
  for (let word = words[layer.end]; word && asAssignment(word); word = words[++layer.end]) {
    layer.assignments.push(word)
  }
  return layer
}

function enterSubcommand(layer: Layer, words: Value[], wrappers: Wrappers): boolean {
  const name = `${layer.name} ${words[layer.end]?.text}`
  const wrapper = wrappers.get(name)
  if (wrapper) Object.assign(layer, { name, wrapper, end: layer.end + 1 })
  return wrapper !== undefined
}

/** Moves `layer.end` past the options that stand there, and notes what they say. */
function readOptions(layer: Layer, words: Value[]): Options {
  const { valued, chdir, env, code } = layer.wrapper
  const start = layer.end
  const { options, end } = leadingOptions(words, start, [valued, chdir, env, code].flatMap(list))
  const valuesOf = (names?: string): Value[] =>
    options
      .values(...list(names))
      .map(({ value, position }) => ({ ...words[start + position], text: value }))

  layer.end = end
  layer.folders = layer.folders.concat(valuesOf(chdir))
  layer.assignments = layer.assignments.concat(valuesOf(env))
  layer.code ??= valuesOf(code).at(-1)
  if (layer.name === 'xargs' && options.has('-I', '-J', '-i', '--replace')) {
    layer.placeholder = options.value('-I', '-J', '--replace') ?? '{}'
  }
  return options
}

/** The options from `start` up to the first operand, whose position is `end`. */
export function leadingOptions(
  words: Value[],
  start: number,
  spec: string[],
): { options: Options; end: number } {
  // A growing window keeps a long chain of wrappers linear.
  for (let size = 4; ; size *= 4) {
    const window = textsOf(words.slice(start, start + size))
    const options = parseOptions(window, spec, { stopAtOperand: true })
    const [operand] = options.operands
    if (operand) return { options, end: start + operand.position }
    if (window.length < size) return { options, end: words.length }
  }
}

function readPython(words: Value[], start: number): Layer | undefined {
  const { options } = leadingOptions(words, start + 1, ['-m', '-c', '-W', '-X'])
  const [module] = options.values('-m')
  if (!module) return undefined
  const end = start + 1 + module.position
  if (words[end]?.text !== module.value) return undefined
  return { name: 'python -m', wrapper: {}, end, folders: [], assignments: [] }
}

function list(names = ''): string[] {
  const items = splitLists.get(names) ?? names.match(/\S+/g) ?? []
  splitLists.set(names, items)
  return items
}
