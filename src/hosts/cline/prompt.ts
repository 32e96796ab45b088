import { withoutLabelled } from '../../core/context.ts'
import { type Fields, fields, list, text } from '../../core/json.ts'

const WRAPPED = /^<(user_input|user_command)\b[^>]*>(.*)<\/\1>$/s
const MODE_NOTICE = /^\s*<mode_notice>.*?<\/mode_notice>/s

export interface Prompt {
  text: string
  /** Cline wraps what comes from the user in a tag. */
  isTyped: boolean
  /** It is only Belay's request to go on. */
  isContinuation: boolean
}

/** Nothing for a message that begins no run, such as a tool's result or a hook's context. */
export function promptIn(message: Fields): Prompt | undefined {
  return fields(message.metadata).userRunSpan === 0 ? undefined : wordsIn(message)
}

/** What the user typed while a run went on. */
export function steeringIn(message: Fields): Prompt | undefined {
  // A hook's context has a role of its own, and Cline's reminders have no tag.
  if (promptIn(message) || fields(message.metadata).displayRole) return undefined
  const words = wordsIn(message)
  return words?.isTyped && !words.isContinuation ? words : undefined
}

/** The text of any message on the user's side of the conversation. */
export function wordsIn({ role, content }: Fields): Prompt | undefined {
  if (role !== 'user') return undefined
  // Attached files follow in blocks of their own.
  const whole = text(content) ?? text(fields(list(content)[0]).text)
  if (!whole) return undefined
  const typed = WRAPPED.exec(whole.trim())?.[2]
  const words = (typed ?? whole).replace(MODE_NOTICE, '').trim()
  const isContinuation = words !== '' && withoutLabelled(words).trim() === ''
  return { text: words, isTyped: typed !== undefined, isContinuation }
}
