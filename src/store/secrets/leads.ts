// Secrets that a name announces. These need not be random: people choose words for passwords.

import { type Span, spanOf } from './spans.ts'
import {
  isCode,
  isKeyLike,
  isLiteral,
  isName,
  isUnlikeWords,
  type Value,
  valueAt,
} from './values.ts'

/** Words that announce a secret, and the test of whether what follows them is one. */
interface Lead {
  pattern: RegExp
  isSecret(value: Value, lead: RegExpExecArray): boolean
}

const PASSWORD = 'pass(?:word|wd|phrase|code)|(?:[_-]|db|ssh)(?:pass|pwd|pw)|(?<![a-z])(?:pwd|pass)'
const KEY_KINDS = 'api|access|secret|private|auth|signing|encryption|master|account|app|license'
const KEY = `secret|token|credentials?|(?:${KEY_KINDS})[_-]?key(?:[_-]base)?|_auth`
const ORDINARY_WORD =
  /^(?:pass(?:word|wd)?|pwd?|token|secret|value|input|hash(?:ed)?|required|optional|missing|invalid|incorrect|wrong|empty|unset|hidden|(?:un)?changed|(?:en|dis)abled|reset|expired|ok|await|new)$/i
const MESSAGE = /\b(?:passwords?|required|invalid|must|enter)\b.*\s|\s.*\b(?:password|required)/i
const TYPE =
  /^(?:str|string|bytes?|text|varchar|number|bool(?:ean)?|unknown|Sec(?:ret|ure)Str(?:ing)?)$/i
const STAGE = String.raw`(?:[_-](?:prod(?:uction)?|staging|dev|test|old|new)|_?\d)?`
/** Elsewhere a pass is as often a test's or a renderer's. */
const ACCOUNT = /(?:db|sql|pg|redis|smtp|mail|ftp|ssh|admin|root|user|auth|proxy|wifi)[_-]?$/i
/** A token that stands in for the user's name. */
const URL_TOKEN =
  /(?<=:\/\/|\s(?:-u|--user) ["']?)(?=[a-z_-]{0,200}\d)[\w-]{20,200}(?=@|:[@\s"']|:x|:$)/g
const URL_PASSWORD =
  /(?<=:\/\/[^\s:/@"']{0,200}:)(?!\d{1,5}\/)(?:[^\s/"']{1,500}|[^\s@"']{1,100})(?=@[\w[$])/g

function isAssignedSecret(value: Value, lead: RegExpExecArray): boolean {
  const { name = '', password, operator = '' } = lead.groups ?? {}
  const { text, quoted } = value
  const isVariable = name === name.toUpperCase()
  const isCount = /^\d[\d_.,]{0,8}[a-z]?$/i.test(text)
  if (quoted && /^[\s,;)+]|^[A-Z]+(?:_[A-Z]+)+$/.test(text)) return false
  if (!password) {
    if (isCount) return false
    if (isVariable && operator === '=') return quoted || !(isCall(text) || ORDINARY_WORD.test(text))
    if (!quoted) return isKeyLike(text) && !isCode(text) && !isName(text)
    const isNamedKey = /key|secret/i.test(name) && /^\S{12,}$/.test(text)
    return isNamedKey || (isKeyLike(text) && !isName(text))
  }
  const before = lead.input.slice(Math.max(0, lead.index - 8), lead.index)
  const isAmbiguous = /^[_-]?pass$/i.test(password) && !ACCOUNT.test(before)
  if (isAmbiguous && !(isVariable && name !== 'PASS')) {
    return /^(?=.*\d)(?=.*[a-z])\S{6,}$/.test(text) && !isCount && !/^Test|[./(]/.test(text)
  }
  if (quoted) return !MESSAGE.test(text) && !/^password:?$/i.test(text) && !isCaption(text)
  if (isVariable && operator === '=') return !isCall(text) && !/^\d{1,3}$/.test(text)
  return isBarePassword(value, operator, isVariable)
}

function isCall(text: string): boolean {
  return /^(?:process\.env|os\.)/.test(text) || (text.includes('(') && isCode(text))
}

/** Such as a form's label in another language. */
function isCaption(text: string): boolean {
  return /^\p{Lu}\p{Ll}*(?: \p{Ll}+)+[.:]?$|^(?:Passwort|Contraseña|Senha|Пароль)$/u.test(text)
}

function isBarePassword({ text, after }: Value, operator: string, isVariable: boolean): boolean {
  if (text.length < 4 || ORDINARY_WORD.test(text)) return false
  const isPlainName = /^[A-Za-z]\w*$/.test(text) && !TYPE.test(text)
  if (isCode(text) && !isPlainName) return false
  if (!isCode(text) && isUnlikeWords(text)) return true
  // Words are a password where settings are written, and a variable or prose elsewhere.
  if (!isVariable && /^[a-z]\w*(?:[Pp]ass|[Pp]wd|[Hh]ash)/.test(text) && isCode(text)) return false
  if (operator === '=') return !/^[,)]/.test(after)
  return /^:(?!=)/.test(operator) && /^[ \t]*(?:[\r\n#]|$)/.test(after)
}

function isFlagSecret({ text, quoted }: Value, lead: RegExpExecArray): boolean {
  if (/^(?:id|type|src)=/.test(text)) return false
  if (quoted || lead[0].endsWith('=')) return true
  const isProse = /^(?:[-<>|]|(?:flag|option|argument|is|to|and|or|the|for|with|in|if)$)/.test(text)
  return !isProse
}

function isSpokenSecret({ text, quoted }: Value, lead: RegExpExecArray): boolean {
  if (isCode(text) && !isUnlikeWords(text)) return false
  if (quoted) return !ORDINARY_WORD.test(text)
  if (!/^pass/i.test(lead[0])) return isKeyLike(text) && text.length >= 12 && !isCode(text)
  const isDescription = /^(?:\d{1,3}\+?(?:-\w+)?|(?:sha|base|utf|aes|md|argon)-?\d+\S*)$/i.test(
    text,
  )
  const isPassphrase = /^[a-z]{4,}(?:-[a-z]{4,}){2,}$/i.test(text)
  if (isPassphrase) return true
  return text.length >= 4 && isUnlikeWords(text) && !isDescription && !text.includes('(')
}

const LEADS: readonly Lead[] = [
  {
    // DB_PASSWORD=x, "apiKey": "x", password: x, secret: string = 'x'
    pattern: new RegExp(
      String.raw`(?<name>(?<password>${PASSWORD})|${KEY})${STAGE}(?:\\?["']\]?|\*\*)?` +
        '(?:: ?(?:string|str)(?= ?=))?' +
        String.raw`(?<operator>[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:)(?:\*\*)?)[ \t]{0,40})`,
      'gi',
    ),
    isSecret: isAssignedSecret,
  },
  {
    // --password x, --api-key=x
    pattern: new RegExp(
      String.raw`(?<![\w-])-(?!-no-)(?:-[a-z]{1,20}){0,3}(?:-?(?:${PASSWORD}|${KEY}))(?:=|[ \t]{1,8})`,
      'gi',
    ),
    isSecret: isFlagSecret,
  },
  {
    // The programs whose short flag takes a password. Elsewhere -p is a port or "parents".
    pattern: /\b(?:mysql|mariadb)[a-z-]{0,8}(?: (?:\\\r?\n|[^\n|;&]){0,200}?)? -p(?=\S)/g,
    isSecret: () => true,
  },
  {
    pattern:
      /\b(?:(?:sshpass|mongosh|(?:docker|podman|az) login)(?: (?:\\\r?\n|[^\n|;&]){0,200}?)?? -p|redis-cli(?: (?:\\\r?\n|[^\n|;&]){0,200}?)?? -a) ?/g,
    isSecret: isFlagSecret,
  },
  {
    pattern:
      /\bcurl(?: (?:\\\r?\n|[^\n|;]){0,400}?)?? (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:/g,
    isSecret: () => true,
  },
  {
    pattern:
      /authorization(?:\\?["'])?[ \t]{0,8}[:=,][ \t]{0,8}(?:\\?["'`])?(?:bearer|basic|token) /gi,
    isSecret: ({ text, quoted }) =>
      !quoted && text.length >= 6 && !/^(?:tokens?|header|scheme|authentication)$/i.test(text),
  },
  {
    pattern: /\bbearer |authorization: /gi,
    isSecret: ({ text }) => text.length >= 12 && isKeyLike(text) && !isCode(text),
  },
  {
    // the password is x, the API key for staging is x, set the password to x
    pattern:
      /\b(?:pass(?:word|phrase|code)|(?:api|access|secret) key|token|secret)(?: (?:for|of|to|on)(?: [\w.@-]{1,40}){1,4}?)? (?:is|was|to)(?: now| still| set to)?:? /gi,
    isSecret: isSpokenSecret,
  },
  {
    // log in with password x, IDENTIFIED BY 'x'
    pattern:
      /\b(?:(?:with|and|using|use|db|database|admin|root) (?:the )?password|identified by(?= ['"])) /gi,
    isSecret: ({ text, quoted }) =>
      quoted || (text.length >= 6 && isUnlikeWords(text) && !isCode(text)),
  },
]

/** Every lead has one of these. Compiling the leads takes 3 ms, which most commands can skip. */
const ANY_LEAD =
  /pass|pw|secret|token|credential|key|auth|bearer|mysql|mariadb|mongosh|login|redis|curl|identified/i

function secretsAfter({ pattern, isSecret }: Lead, text: string): Span[] {
  const spans: Span[] = []
  pattern.lastIndex = 0
  for (let lead = pattern.exec(text); lead; lead = pattern.exec(text)) {
    const value = valueAt(text, pattern.lastIndex)
    if (!isLiteral(value.text) || !isSecret(value, lead)) continue
    const span = value.span()
    spans.push(span)
    pattern.lastIndex = span[1]
  }
  return spans
}

export function findAnnounced(text: string): Span[] {
  const inUrls = [...text.matchAll(URL_PASSWORD), ...text.matchAll(URL_TOKEN)].filter(([value]) =>
    isLiteral(value),
  )
  const leads = ANY_LEAD.test(text) ? LEADS : []
  return [...inUrls.map(spanOf), ...leads.flatMap((lead) => secretsAfter(lead, text))]
}
