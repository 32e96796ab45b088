import { isCode, isKeyLike, isUnlikeWords, type Value } from './secret-values.ts'

/** Words that announce a secret, and the test of whether what follows them is one. */
export interface Lead {
  pattern: RegExp
  isSecret(value: Value, lead: RegExpExecArray): boolean
}

const PASSWORD = 'pass(?:word|wd|phrase|code)|[_-](?:pass|pwd|pw)|(?<![a-z])pwd'
const KEY_KINDS = 'api|access|secret|private|auth|signing|encryption|master|account|app|license'
const KEY = `secret|token|credentials?|(?:${KEY_KINDS})[_-]?key(?:[_-]base)?|_auth`
const ORDINARY_WORD =
  /^(?:pass(?:word|wd)?|pwd?|token|secret|value|input|hash(?:ed)?|required|optional|missing|invalid|incorrect|wrong|empty|unset|hidden|changed|reset|expired|ok|await|new)$/i
const MESSAGE = /\b(?:passwords?|required|invalid|must|enter)\b.*\s|\s.*\b(?:password|required)/i

function isAssignedSecret(value: Value, lead: RegExpExecArray): boolean {
  const { name = '', password, operator = '' } = lead.groups ?? {}
  const { text, after } = value
  const isVariable = name === name.toUpperCase() && operator === '='
  if (value.quoted) {
    if (/^[\s,;)+]/.test(text) || /^[A-Z]+(?:_[A-Z]+)+$/.test(text)) return false
    if (password) return !MESSAGE.test(text) && !/^password:?$/i.test(text)
    const isNamedKey = /key|secret/i.test(name) && /^\S{12,}$/.test(text)
    return isVariable || isNamedKey || isKeyLike(text)
  }
  if (isVariable) return !/^(?:process\.env|os\.|[\w.]+\(|\d{1,3}$)/.test(text)
  if (isCode(text) || ORDINARY_WORD.test(text)) return false
  if (!password) return isKeyLike(text)
  if (text.length < 4) return false
  if (isUnlikeWords(text)) return true
  // A plain word is a password where settings are written, and a variable or prose elsewhere.
  if (operator === '=') return !/^[,)]/.test(after)
  return operator.startsWith(':') && /^[ \t]*(?:[\r\n#]|$)/.test(after)
}

function isFlagSecret({ text, quoted }: Value, lead: RegExpExecArray): boolean {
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

export const LEADS: readonly Lead[] = [
  {
    // DB_PASSWORD=x, "apiKey": "x", password: x, secret: string = 'x'
    pattern: new RegExp(
      String.raw`(?<name>(?<password>${PASSWORD})|${KEY})(?:\\?["']\]?|\*\*)?` +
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
    pattern: /\b(?:mysql|mariadb)[a-z-]{0,8}(?: [^\n|;&]{0,200}?)? -p(?=\S)/g,
    isSecret: () => true,
  },
  {
    pattern:
      /\b(?:(?:sshpass|mongosh|(?:docker|podman|az) login)(?: [^\n|;&]{0,200}?)?? -p|redis-cli(?: [^\n|;&]{0,200}?)?? -a) ?/g,
    isSecret: isFlagSecret,
  },
  {
    pattern:
      /\bcurl(?: [^\n|;]{0,400}?)?? (?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:/g,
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
