const SECRET_NAME =
  /(?:^|_)(?:SECRETS?|[A-Z]*TOKEN|[A-Z]*PASSWORD|PASSWD|PASS|PASSPHRASE|PAT|APIKEY|CREDENTIALS?|DSN)(?:_|$)|_(?:KEY|PWD|AUTH)$|(?:API|PRIVATE|ACCESS)_KEY|CONNECTION_?STRING|(?:DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB|REDIS|AMQP|WEBHOOK)_UR[LI]$/
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|ID|ARN|LENGTH|COUNT|LIMIT|TTL|EXPIRY|TYPE|ENDPOINT|HEADER|RATE)$|PUBLIC|PUBLISHABLE|^(?:MAX|NUM|HAS|USE)_|(?:CACHE|SORT|PRIMARY|PARTITION|OBJECT|S3|ISSUE|PROJECT|PAGE|NEXT)_(?:KEY|TOKEN)$|^PASS$|APPLICATION_CREDENTIALS/
const SECRET_TOPIC =
  /secret|token|passw|\bpass\b|key|credential|auth|api|aws|azure|openai|anthropic|stripe|github|database|postgres|mongo|redis|\bdb|\bpg|url|^\W*$/i
const PLAIN_ENDING =
  /_(?:SOCK|REGION|PROFILE|HOST|PORT|USER|MODEL|VERSION|ENV|MODE|LEVEL|ENABLED|BASE_URL)$/
const PLAIN_TOPIC =
  /^\W*(?:\w*path|home|user|shell|term|lang|lc|tz|port|host(?:name)?|env|debug|log|version|node|python|java|go|ruby|cuda|ci)(?:_\w*)?\W*$/i

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name)
}

/** Whether a search for this, among variables or settings, is likely to turn up a secret. */
export function seeksSecrets(pattern: string): boolean {
  return openChoicesOf(pattern).some(
    (choice) => isSecretName(choice.replace(/\W/g, '')) || SECRET_TOPIC.test(choice),
  )
}

/** In a service's environment, a search for any product's name turns up the key to that product. */
export function seeksOnlyPlainSettings(pattern: string): boolean {
  return !seeksSecrets(pattern) && openChoicesOf(pattern).every((each) => PLAIN_TOPIC.test(each))
}

/** The alternatives in a pattern, but for those that can match only a harmless variable. */
function openChoicesOf(pattern: string): string[] {
  const isGroupClosed = /^\^?\\?\([\w|\\]+\)(?:=|\\b)$/.test(pattern)
  return pattern.split('|').filter((choice) => {
    const name = choice.match(/^\W*([A-Z\d]+(?:_[A-Z\d]+)*)\W*$/)?.[1]
    if (!name || isSecretName(name)) return true
    const isWhole = isGroupClosed || choice.endsWith('=')
    const isEnding = !name.includes('_') && SECRET_TOPIC.test(name)
    return isEnding || !(isWhole || ABOUT_A_SECRET.test(name) || PLAIN_ENDING.test(name))
  })
}

/** A blank, a comment, or a short plain setting such as `PORT=3000`. */
export function isHarmlessLine(line: string): boolean {
  const [, name, value] = line.trim().match(/^(?:export )?([A-Z][A-Z\d_]*)=(.*)$/) ?? []
  if (name === undefined) return /^\s*(?:#[^=]*)?$/.test(line)
  return (
    !value ||
    (!isSecretName(name) && /^["']?(?:https?:\/\/[\w.:/-]+|[\w.:/-]{0,19})["']?$/.test(value))
  )
}
