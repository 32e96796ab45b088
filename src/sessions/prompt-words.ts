const LONGEST_REASON = 2000
/** Such as "is" or "not", which say nothing of a prompt. */
const SMALL_WORD = /^[a-z]{1,3}$/i

/** A blocked prompt is never stored, so its reason is kept without any word that it may quote. */
export function withoutWordsOf(prompt: string, reason: string | undefined): string | undefined {
  if (!reason) return undefined
  const said = prompt.toLowerCase()
  const words = new Intl.Segmenter(undefined, { granularity: 'word' })
  const kept = [...words.segment(reason.slice(0, LONGEST_REASON))].map(
    ({ segment, isWordLike }) => {
      const isQuoted =
        isWordLike && !SMALL_WORD.test(segment) && said.includes(segment.toLowerCase())
      return isQuoted ? '…' : segment
    },
  )
  return kept.join('').replace(/…(?:\s*…)+/g, '…')
}
