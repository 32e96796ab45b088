import { randomness } from './randomness.ts'
import { REDACTED, type Span } from './spans.ts'

/** What follows a lead such as `password=`. */
export interface Value {
  /** The start of the value, which is enough to judge it by. */
  text: string
  quoted: boolean
  /** The next few characters after it. */
  after: string
  /** The whole value. Only measured on demand, so that text full of leads stays linear. */
  span(): Span
}

const SAMPLE_LENGTH = 160
const OPENING_QUOTE = /^\\?["'`]/
// A separator ends a bare value only before a space or the next pair: passwords contain them too.
const BARE_END =
  /[\s"'`]|\\[nr"']|[,;&](?=[\s"',;&]|$|[\w -]{1,30}(?:=|:(?!\/)))|[.)\]}]{1,4}(?=[\s,;"'`]|: |$)/
const QUOTED_END: Readonly<Record<string, RegExp>> = {
  '"': /(?<!\\)"|[\r\n]/,
  "'": /(?<!\\)'|[\r\n]/,
  '`': /[`\r\n]/,
}
const ESCAPED_QUOTE_END = /\\["'`]|[\r\n]/

export function valueAt(source: string, position: number): Value {
  const quote = OPENING_QUOTE.exec(source.slice(position, position + 2))?.[0]
  const start = position + (quote?.length ?? 0)
  const ending = quote ? (QUOTED_END[quote] ?? ESCAPED_QUOTE_END) : BARE_END
  const endWithin = (limit: number): number => {
    const rest = source.slice(start, limit)
    return start + (ending.exec(rest)?.index ?? rest.length)
  }
  const end = endWithin(start + SAMPLE_LENGTH)
  return {
    text: source.slice(start, end),
    quoted: quote !== undefined,
    after: source.slice(end, end + 8),
    span: () => [start, endWithin(source.length)],
  }
}

const STAND_INS: readonly RegExp[] = [
  /^[\W_]{0,3}$|^[*x.•…_-]+$/i,
  /^\\?\$(?:[{(]|\d$|env:|[A-Z_][A-Z\d_]*(?![\w$!@#])|[a-z_][A-Za-z_]*(?:$|->|[[.]))/,
  /^(?:\{\{|#\{|\{[\w.]*\}?$|%\w+%|%\(|%[sv](?:$|:)|\{\d\}|#[\da-f]{6}$|<[\w |/-]+(?:>|$)|\[[A-Za-z\d -]+\]?$)/,
  /^your[_ -][a-z_ -]*(?:key|token|secret|password|here)$/i,
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off)(?:$|\))/i,
  /^(?:~|\.\.?)\/|^\/[a-z]+\/|^\/Users\//,
]

/** False for what only stands for a secret: a variable, a template, a path, a row of stars. */
export function isLiteral(text: string): boolean {
  const isMarked = text.includes(REDACTED.slice(0, -1))
  return !isMarked && !STAND_INS.some((pattern) => pattern.test(text))
}

const CODE: readonly RegExp[] = [
  /^[!&*@([{+-]*[A-Za-z_$]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_#]\w*)*(?:[([](?:[A-Za-z_)\]{[]|\d*(?:$|[)\]]))|<[A-Za-z])/,
  /^[!&*@]*[A-Za-z_]\w{0,23}(?:(?:[?!]?\.|::|->)#?[A-Za-z_]{1,60}\d?)+!?$/,
  /^[!&*@_]*(?:[A-Z]?[a-z]{2,}(?:[A-Z][a-z]+)+|[A-Za-z]+(?:_[A-Za-z]+)+)[!?]?$/,
  /^(?:base64|sha\d+|utf8|[uif]\d\d?$|u?int\d+|oauth2)[a-z]*$/i,
  /^[&*]?(?:\[\])?(?:str|string|bytes?|text|varchar|number|int|bool|boolean|any|unknown|object)(?:[?!|[)]|$)/i,
  /^[([{][A-Za-z_.]*$/,
]

/** Whether an unquoted value reads as a call, a member, a type or the name of a variable. */
export function isCode(text: string): boolean {
  const isRandom = text.length >= 10 && randomness(text) >= text.length
  return !isRandom && CODE.some((pattern) => pattern.test(text))
}

/** Whether it reads as the name of a resource, such as `tls-cert-2024`. */
export function isName(text: string): boolean {
  return /^[a-z]+\d?(?:[-_./](?:[a-z]+\d?|\d{1,4}))+$/.test(text)
}

/** Whether the text has what words lack: a digit, a symbol or capitals in the middle. */
export function isUnlikeWords(text: string): boolean {
  return (
    /[\d@#$%^&*+=~]|.[!?]./.test(text) || /[a-z][A-Z].*[a-z][A-Z]|[a-z][A-Z]{2}.*[a-z]/.test(text)
  )
}

/** Whether the text could be a key made by a machine. */
export function isKeyLike(text: string): boolean {
  if (text.length < 6 || /\s|^\d{1,15}$/.test(text)) return false
  return isUnlikeWords(text) || /^[A-Za-z]{20,}$/.test(text)
}
