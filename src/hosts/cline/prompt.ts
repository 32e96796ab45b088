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
export function promptIn({ role, content, metadata }: Fields): Prompt | undefined {
  if (role !== 'user' || fields(metadata).userRunSpan === 0) return undefined
  // Attached files follow in blocks of their own.
  const whole = text(content) ?? text(fields(list(content)[0]).text)
  if (!whole) return undefined
  const typed = WRAPPED.exec(whole.trim())?.[2]
  const words = (typed ?? whole).replace(MODE_NOTICE, '').trim()
  const isContinuation = words !== '' && withoutLabelled(words).trim() === ''
  return { text: words, isTyped: typed !== undefined, isContinuation }
}
