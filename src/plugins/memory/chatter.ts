/** Words that steer a session or acknowledge a step, and say nothing worth finding again. */
const ROUTINE = new Set(
  `a about again ahead all already also am an and any anything are as at be been branch build but by
   bye can carry changes check checks clean commit committed complete completed continue cool could
   created did do does doing done else errors everything fine finished fix fixed for format formatted
   from go going good got great green had has have he hello help here hey hi how i i'll i'm if in is
   it it's its just k keep know let let's lgtm lint ll look looks m main me merge merged more morning
   my need next nice no nope not nothing now of ok okay on once open opened or origin pass passed
   passes passing perfect please pr problem proceed push pushed ran re ready remote rerun retry right
   run running s same see ship so sorry sounds status still stop successfully suite sure t test tests
   thank thanks that that's the them then there these they this thx to today too try ty up was we
   welcome were what when will with work working works would yeah yep yes you you're your`.split(
    /\s+/,
  ),
)

const IDEOGRAPH = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu

/** Words that only point at something said before. */
const POINTING = /\b(?:first|second|third|last|former|latter|both|option|one|two|three|it|them)\b/gi
const VERDICT =
  /^\W*(?:please )?(?:yes|yeah|yep|no|nope|undo|revert|roll (?:it |that )?back|actually|wait|never ?mind|go ahead)\b/i
/** The answer to a hook's question, on a host that cannot ask. */
const PASS = /^\W*belay\s+pass\s+[\da-f]+\W*$/i
const LONGEST_VERDICT = 120

/** Whether a prompt accepts or rejects what the agent has just said or done. */
export function isVerdict(prompt: string): boolean {
  return prompt.length <= LONGEST_VERDICT && VERDICT.test(prompt)
}

/** Whether a prompt has no subject of its own, such as "the second" or "no, undo that". */
export function isFollowUp(prompt: string): boolean {
  const isOneWord = /^[a-zà-ÿа-я]{1,8}[.!]?$/i.test(prompt)
  return (
    isOneWord ||
    PASS.test(prompt) ||
    isVerdict(prompt) ||
    substanceOf(prompt.replace(POINTING, '')) === 0
  )
}

/** Whether a prompt asks only to commit or push. The reply repeats what git knows. */
export function asksForCommit(prompt: string): boolean {
  return /\b(?:commit|push)\b/i.test(prompt) && substanceOf(prompt) <= 1
}

/** Whether a turn is routine, such as "run the tests" answered by "All 212 pass." */
export function isChatter(prompt: string, reply: string): boolean {
  const [asked, answered] = [substanceOf(prompt), substanceOf(reply)]
  return asked === 0 ? answered < 5 : asked + answered < 3
}

/** About how many words say something. In scripts without spaces, two characters make a word. */
function substanceOf(text: string): number {
  const ideographs = text.match(IDEOGRAPH)?.length ?? 0
  const words =
    text
      .replace(IDEOGRAPH, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}_']+/gu) ?? []
  const telling = words.filter(
    (word) => !ROUTINE.has(word) && !/^(\d{1,3}|[\da-f]{7,})$/.test(word),
  )
  return new Set(telling).size + Math.max(0, Math.floor(ideographs / 2) - 2)
}
