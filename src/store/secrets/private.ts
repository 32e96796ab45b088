import { blankOut, type Span, spanOf } from './spans.ts'

const TAG = /<(\/?)private>/gi
/** Claude Code sends the output of a `!` command as a prompt, and older memories hold some. */
const SHELL_OUTPUT = /<bash-std(out|err)>.*?(?:<\/bash-std\1>|$)/gs

/** The `<private>` spans with their tags. They nest, and one that is never closed runs to the end. */
export function findPrivate(text: string): Span[] {
  const spans: Span[] = []
  const open: RegExpExecArray[] = []
  for (const tag of text.matchAll(TAG)) {
    const [start, end] = spanOf(tag)
    const isMentioned = text[start - 1] === '`' && text[end] === '`'
    if (isMentioned) continue
    if (tag[1]) spans.push([open.pop()?.index ?? start, end])
    else open.push(tag)
  }
  const unclosed = open.find((tag) => !isTypeArgument(text, tag))
  return unclosed ? [...spans, [unclosed.index, text.length]] : spans
}

/** As in `Key<Private>`. */
function isTypeArgument(text: string, tag: RegExpExecArray): boolean {
  return tag[0] === '<Private>' && /[\w:]/.test(text.charAt(tag.index - 1))
}

export function withoutPrivate(text: string): string {
  return blankOut(text, findPrivate(text), '').replace(SHELL_OUTPUT, '')
}
