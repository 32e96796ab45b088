// Stored text is never parsed as markup. Only its code is set apart, and its matches are marked.

import type { ComponentChildren, VNode } from 'preact'
import { plain } from '../../core/text.ts'

/** A block that is cut short has no closing fence. */
const FENCED = /^ *```.*\n([\s\S]*?)(?:\n *``` *$\n?|$(?![\s\S]))/m
const INLINE_CODE = /`([^`\n]+)`/

const words = new Intl.Segmenter(undefined, { granularity: 'word' })

interface TextProps {
  text: string
  marks?: readonly string[]
}

/** A prompt, a reply or a memory. */
export function Said({ text, marks }: TextProps): VNode {
  const blocks = plain(text)
    .split(FENCED)
    .map((part, index) =>
      index % 2 === 1 ? <pre key={index}>{marked(part, marks)}</pre> : paragraphs(part, marks),
    )
  return <div class="said">{blocks}</div>
}

function paragraphs(text: string, marks?: readonly string[]): VNode[] {
  const parts = text.split(/\n\n+/).filter((part) => part.trim())
  return parts.map((part, index) => (
    <p key={index}>
      <Prose text={part.replace(/^\n|\n$/g, '')} marks={marks} />
    </p>
  ))
}

/** Sentences in which backticks mark code. */
export function Prose({ text, marks }: TextProps): VNode {
  const parts = text.split(INLINE_CODE).map((part, index) => {
    return index % 2 === 1 ? <code key={index}>{marked(part, marks)}</code> : marked(part, marks)
  })
  return <>{parts}</>
}

function marked(text: string, marks: readonly string[] = []): ComponentChildren {
  if (marks.length === 0) return text
  return Array.from(words.segment(text), ({ segment, index }) =>
    marks.includes(segment) ? <mark key={index}>{segment}</mark> : segment,
  )
}
