import { readdirSync, readFileSync } from 'node:fs'

export interface Block {
  language: string
  text: string
  /** The page and the line, for a failure's message. */
  at: string
}

export interface Page {
  path: string
  blocks: Block[]
  /** All but the fenced blocks. */
  prose: string
}

const FENCED = /^( *)(`{3,}|~{3,})(\w*).*\n([\s\S]*?)^ *\2$/gm
const CODE_SPAN = /`([^`]+)`/g

export function readPage(path: string, source = readFileSync(path, 'utf8')): Page {
  const blocks = [...source.matchAll(FENCED)].map((match) => {
    const [, indent, , language = '', text = ''] = match
    const line = source.slice(0, match.index).split('\n').length
    const unindented = text.replace(new RegExp(`^${indent}`, 'gm'), '')
    return { language, text: unindented, at: `${path}:${line}` }
  })
  return { path, blocks, prose: source.replace(FENCED, '') }
}

/** The README and every page under docs/. */
export function manual(): Page[] {
  const names = readdirSync('docs').filter((name) => name.endsWith('.md'))
  return ['README.md', ...names.map((name) => `docs/${name}`)].map((path) => readPage(path))
}

export function codeSpans(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, code = '']) => code.replace(/\s+/g, ' '))
}

export function relativeLinks({ prose }: Page): string[] {
  const links = [...prose.replace(CODE_SPAN, '').matchAll(/\]\(([^)\s]+)/g)]
  return links.map(([, target = '']) => target).filter((target) => !/^[a-z]+:/.test(target))
}

/** The headings' anchors, as GitHub makes them. */
export function anchors({ prose }: Page): string[] {
  return [...prose.matchAll(/^#+ (.*)$/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
}

/** The cells of each row, in the tables whose first column has such a heading. */
export function rowsUnder({ prose }: Page, heading: RegExp): string[][] {
  const cellsOf = (row: string): string[] => row.split(/\s*(?<!\\)\|\s*/).slice(1, -1)
  return (prose.match(/(?:^ *\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [headings, , ...rows] = table.trim().split('\n').map(cellsOf)
    return heading.test(headings?.[0] ?? '') ? rows : []
  })
}
