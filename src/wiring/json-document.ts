import { applyEdits, type Edit, getNodeValue, type Node } from 'jsonc-parser'
import type { Json } from '../core/json.ts'
import { lineEndingOf } from '../core/text.ts'
import { lineAt, settingsError } from './format.ts'
import { nextTokenOffset, parseJsonTree } from './json-syntax.ts'

export type Path = readonly (string | number)[]

const endOffset = (node: Node): number => node.offset + node.length

function findChild(parent: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return parent?.children?.[key]
  if (parent?.type !== 'object') return undefined
  // Of two equal keys, a host's parser keeps the last.
  return parent.children?.findLast((pair) => pair.children?.[0]?.value === key)?.children?.[1]
}

/**
 * JSON text, with edits that leave every other byte alone. The edits that jsonc-parser offers
 * would reformat the neighbouring lines.
 */
export class JsonDocument {
  readonly #file: string
  #text: string
  #root: Node | undefined

  constructor(file: string, text: string) {
    this.#file = file
    this.#text = text
    this.#root = parseJsonTree(file, text)
  }

  get text(): string {
    return this.#text
  }

  find(path: Path): Node | undefined {
    return path.reduce(findChild, this.#root)
  }

  get(path: Path): Json | undefined {
    const node = this.find(path)
    return node && getNodeValue(node)
  }

  /** Whether an object or array is at `path` with nothing in it, not even a comment. */
  isEmptyContainer(path: Path): boolean {
    const node = this.find(path)
    return (
      node !== undefined && /^[[{]\s*[\]}]$/.test(this.#text.slice(node.offset, endOffset(node)))
    )
  }

  /** The container at `path`, created if it is missing. Throws if another value is in the way. */
  ensure(path: Path, type: 'object' | 'array'): Node {
    const node = this.find(path)
    if (node?.type === type) return node
    if (node) {
      const name = path.length > 0 ? `"${path.join('.')}"` : 'the top level'
      const cause = `${name} must be an ${type}, not of type ${node.type}`
      throw settingsError(
        this.#file,
        lineAt(this.#text, node.offset),
        cause,
        'Correct or remove it',
      )
    }
    if (path.length > 0) this.set(path, type === 'array' ? [] : {})
    else this.#addRoot()
    return this.ensure(path, type)
  }

  set(path: Path, value: Json): void {
    const node = this.find(path)
    if (node) {
      const isMultiline = this.#isMultiline(node.children?.length ? node : (node.parent ?? node))
      const content = isMultiline
        ? this.#formatMultiline(value, this.#indentAt(node.offset))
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
    // The line break before the member may end a comment, so remove it only if another follows.
    const sharesLine = !/^,?[ \t]*[\r\n]/.test(this.#text.slice(endOffset(member)))
    const keepsBreak = sharesLine && this.#text.slice(start, member.offset).includes('\n')
    const offset = keepsBreak ? member.offset : start
    const edits = [{ offset, length: endOffset(member) - offset, content: '' }]
    if (comma !== undefined) edits.push({ offset: comma, length: 1, content: '' })
    this.#edit(...edits)
    this.#collapseIfEmpty(path.slice(0, -1))
  }

  #collapseIfEmpty(path: Path): void {
    const node = this.find(path)
    if (!node || !this.isEmptyContainer(path)) return
    this.#edit({ offset: node.offset + 1, length: node.length - 2, content: '' })
  }

  #addRoot(): void {
    const eol = lineEndingOf(this.#text)
    const gap = /[^\n]/.test(this.#text.slice(-1)) ? eol : ''
    this.#edit({ offset: this.#text.length, length: 0, content: `${gap}{}${eol}` })
  }

  #insert(container: Node, value: Json, key?: string): void {
    const closingBracket = endOffset(container) - 1
    const offset = this.#contentEndBefore(closingBracket)
    const last = container.children?.at(-1)
    const hasTrailingComma = last !== undefined && this.#commaAfter(last) !== undefined
    const comma = hasTrailingComma ? ',' : ''
    const bracketHasOwnLine = this.#text.slice(offset, closingBracket).includes('\n')

    let content = `${key ? `${key}:` : ''}${JSON.stringify(value)}${comma}`
    if (bracketHasOwnLine || this.#isMultiline(container)) {
      const eol = lineEndingOf(this.#text)
      const outer = this.#indentAt(container.offset)
      const indent =
        last && this.#isMultiline(container)
          ? this.#indentAt(last.offset)
          : outer + this.#indentUnit()
      const label = key ? `${key}: ` : ''
      content = eol + indent + label + this.#formatMultiline(value, indent) + comma
      if (!last && !bracketHasOwnLine) content += eol + outer
    }

    const edits: Edit[] = [{ offset, length: 0, content }]
    if (last && !hasTrailingComma) {
      edits.unshift({ offset: endOffset(last), length: 0, content: ',' })
    }
    this.#edit(...edits)
  }

  /** Whether members go on lines of their own. An empty container follows its parent. */
  #isMultiline(node: Node): boolean {
    const first = node.children?.[0]
    if (first && node.type !== 'property') {
      return this.#text.slice(node.offset, first.offset).includes('\n')
    }
    return node.parent === undefined || this.#isMultiline(node.parent)
  }

  #formatMultiline(value: Json, indent: string): string {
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
    const offset = nextTokenOffset(this.#text, endOffset(node))
    return this.#text[offset] === ',' ? offset : undefined
  }

  #edit(...edits: Edit[]): void {
    this.#text = applyEdits(this.#text, edits)
    this.#root = parseJsonTree(this.#file, this.#text)
  }
}
