// A host's settings hold tokens, so a backup must not copy them. It keeps the file's outline: each
// string and comment that wiring leaves in place becomes a reference to the one in the file itself.

import { createHash } from 'node:crypto'

/** A string or a comment of JSON or TOML. */
const PART =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|\/\*[\s\S]*?\*\/|(?:#|\/\/)[^\r\n]*/g
const REFERENCE = /(?:"|\/\*|#|\/\/)belay-ref:[\da-f]{12}(?:"|\*\/)?/g

/** It is a part of the same kind, so that an outline parses even where it cannot be filled in. */
function referenceTo(part: string): string {
  const name = `belay-ref:${createHash('sha256').update(part).digest('hex').slice(0, 12)}`
  if (part.startsWith('/*')) return `/*${name}*/`
  const comment = /^(?:#|\/\/)/.exec(part)?.[0]
  return comment ? comment + name : `"${name}"`
}

function countParts(text: string): Map<string, number> {
  const counts = new Map<string, number>()
  for (const part of text.match(PART) ?? []) counts.set(part, (counts.get(part) ?? 0) + 1)
  return counts
}

/** What wiring replaces is kept as it is, and so are the names in `wiresJson`, which lead to it. */
export function outlineOf(original: string, wired: string, wiresJson: string): string {
  const before = countParts(original)
  const after = countParts(wired)
  const own = countParts(wiresJson)
  return original.replace(PART, (part) => {
    const isLeftInPlace = (after.get(part) ?? 0) >= (before.get(part) ?? 0)
    return isLeftInPlace && !own.has(part.replaceAll("'", '"')) ? referenceTo(part) : part
  })
}

/** A reference stays where the user has since removed what it stood for. */
export function fillIn(outline: string, content: string): string {
  const parts = new Map([...countParts(content).keys()].map((part) => [referenceTo(part), part]))
  return outline.replace(REFERENCE, (reference) => parts.get(reference) ?? reference)
}
