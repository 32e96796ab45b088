import { applyEdits, type Edit, getNodeValue, type Node } from 'jsonc-parser'
import type { Json } from '../core/json.ts'
import { lineEndingOf } from '../core/text.ts'
import { faultAt, lineAt } from './format.ts'
import { nextToken, parseSettings } from './json-syntax.ts'

export type Path = readonly (string | number)[]

const endOf = (node: Node): number => node.offset + node.length

function childOf(parent: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return parent?.children?.[key]
  if (parent?.type !== 'object') return undefined
  // Of two equal keys, a host's parser keeps the last.
  return parent.children?.findLast((pair) => pair.children?.[0]?.value === key)?.children?.[1]
}

/** JSON text with edits that leave every other byte alone. jsonc-parser's own reformat neighbours. */
export class JsonDocument {
  readonly #file: string
  #text: string
  #root: Node | undefined

  constructor(file: string, text: string) {
    this.#file = file
    this.#text = text
    this.#root = parseSettings(file, text)
  }

  get text(): string {
    return this.#text
  }

  find(path: Path): Node | undefined {
    return path.reduce(childOf, this.#root)
  }

  get(path: Path): Json | undefined {
    const node = this.find(path)
    return node && getNodeValue(node)
  }

  /** Whether an object or array is at `path` with nothing in it, not even a comment. */
  isHollow(path: Path): boolean {
    const node = this.find(path)
    return node !== undefined && /^[[{]\s*[\]}]$/.test(this.#text.slice(node.offset, endOf(node)))
  }

  /** The container at `path`, made if it is missing. Anything else in the way is refused. */
  ensure(path: Path, type: 'object' | 'array'): Node {
    const node = this.find(path)
    if (node?.type === type) return node
    if (node) {
      const name = path.length > 0 ? `"${path.join('.')}"` : 'the top level'
      const cause = `${name} must be an ${type}, not of type ${node.type}`
      throw faultAt(this.#file, lineAt(this.#text, node.offset), cause, 'Correct or remove it')
    }
    if (path.length > 0) this.set(path, type === 'array' ? [] : {})
    else this.#addRoot()
    return this.ensure(path, type)
  }

  set(path: Path, value: Json): void {
    const node = this.find(path)
    if (node) {
      const isSpread = this.#isSpread(node.children?.length ? node : (node.parent ?? node))
      const content = isSpread
        ? this.#spread(value, this.#indentAt(node.offset))
        : JSON.stringify(value)
      this.#edit({ offset: node.offset, length: node.length, content })
    } else {
      this.#insert(this.ensure(path.slice(0, -1), 'object'), value, JSON.stringify(path.at(-1)))
    }
  }

  append(path: Path, value: Json): void {
    this.#insert(this.ensure(path, 'array'), value)
  }

  remove(path: Path): void {
    const node = this.find(path)
    const member = node?.parent?.type === 'property' ? node.parent : node
    const siblings = member?.parent?.children
    if (!member || !siblings) return

    const previous = siblings[siblings.indexOf(member) - 1]
    const comma = this.#commaAfter(member) ?? (previous && this.#commaAfter(previous))
    const start = this.#contentEndBefore(member.offset)
    // The line break before the member may end a comment, so it goes only if another follows.
    const sharesLine = !/^,?[ \t]*[\r\n]/.test(this.#text.slice(endOf(member)))
    const keepsBreak = sharesLine && this.#text.slice(start, member.offset).includes('\n')
    const offset = keepsBreak ? member.offset : start
    const edits = [{ offset, length: endOf(member) - offset, content: '' }]
    if (comma !== undefined) edits.push({ offset: comma, length: 1, content: '' })
    this.#edit(...edits)
    this.#closeUp(path.slice(0, -1))
  }

  #closeUp(path: Path): void {
    const node = this.find(path)
    if (!node || !this.isHollow(path)) return
    this.#edit({ offset: node.offset + 1, length: node.length - 2, content: '' })
  }

  #addRoot(): void {
    const eol = lineEndingOf(this.#text)
    const gap = /[^\n]/.test(this.#text.slice(-1)) ? eol : ''
    this.#edit({ offset: this.#text.length, length: 0, content: `${gap}{}${eol}` })
  }

  #insert(container: Node, value: Json, key?: string): void {
    const closer = endOf(container) - 1
    const offset = this.#contentEndBefore(closer)
    const last = container.children?.at(-1)
    const hasTrailingComma = last !== undefined && this.#commaAfter(last) !== undefined
    const comma = hasTrailingComma ? ',' : ''
    const closerHasOwnLine = this.#text.slice(offset, closer).includes('\n')

    let content = `${key ? `${key}:` : ''}${JSON.stringify(value)}${comma}`
    if (closerHasOwnLine || this.#isSpread(container)) {
      const eol = lineEndingOf(this.#text)
      const outer = this.#indentAt(container.offset)
      const indent =
        last && this.#isSpread(container) ? this.#indentAt(last.offset) : outer + this.#indentUnit()
      content = `${eol}${indent}${key ? `${key}: ` : ''}${this.#spread(value, indent)}${comma}`
      if (!last && !closerHasOwnLine) content += eol + outer
    }

    const edits: Edit[] = [{ offset, length: 0, content }]
    if (last && !hasTrailingComma) edits.unshift({ offset: endOf(last), length: 0, content: ',' })
    this.#edit(...edits)
  }

  /** Whether members go on lines of their own. An empty container follows its parent. */
  #isSpread(node: Node): boolean {
    const first = node.children?.[0]
    if (first && node.type !== 'property')
      return this.#text.slice(node.offset, first.offset).includes('\n')
    return node.parent === undefined || this.#isSpread(node.parent)
  }

  #spread(value: Json, indent: string): string {
    const lines = JSON.stringify(value, null, '\t').replaceAll('\t', this.#indentUnit())
    return lines.replaceAll('\n', lineEndingOf(this.#text) + indent)
  }

  #indentUnit(): string {
    const first = this.#root?.children?.[0]
    return (first && this.#indentAt(first.offset)) || '  '
  }

  #indentAt(offset: number): string {
    const line = this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1, offset)
    return line.slice(0, line.length - line.trimStart().length)
  }

  #contentEndBefore(offset: number): number {
    return this.#text.slice(0, offset).trimEnd().length
  }

  #commaAfter(node: Node): number | undefined {
    const offset = nextToken(this.#text, endOf(node))
    return this.#text[offset] === ',' ? offset : undefined
  }

  #edit(...edits: Edit[]): void {
    this.#text = applyEdits(this.#text, edits)
    this.#root = parseSettings(this.#file, this.#text)
  }
}
