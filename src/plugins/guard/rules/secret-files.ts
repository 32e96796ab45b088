import { type Dirent, existsSync, statSync } from 'node:fs'
import { basename, isAbsolute, join } from 'node:path'
import { starWildcard } from '../../../shell/wildcard.ts'
import { entriesIn, readText } from '../../../system/files.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'

const LARGEST_BYTES = 256 * 1024
const MOST_ENTRIES = 5000
const NOT_SEARCHED = ['.git', 'node_modules', '.venv', 'venv', 'vendor', 'target', '__pycache__']

const EXAMPLE =
  /[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema|pub|enc|age|gpg|vault)(?:\.|$)|^(?:example|sample)\./i
const SOURCE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|md|html|lock)$/
const DOTENV = /^\.env(?:[._-].+)?$|\.env$|^\.dev\.vars$|^\.secrets?$/

/** Files that are made to hold a credential, by how their paths end. */
const CREDENTIALS = [
  /\/\.ssh\/(?!config|known_hosts|authorized_keys|allowed_signers|rc$)[^/]+$/,
  /\/id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$|\/ssh_host_\w+_key$/,
  /\/\.(?:git-credentials|netrc|pgpass|pypirc|vault-token|vault[_-]pass\w*(?:\.txt)?|s3cfg|htpasswd|databrickscfg)$/,
  /\/\.(?:aws|gem|cargo|terraform\.d|config\/git)\/credentials[\w.]*$|\/\.aws\/(?:sso|cli)\/cache\//,
  /\/\.kube\/config$|[/.]kubeconfig(?:\.ya?ml)?$|\/\.docker\/config\.json$|\/gh\/hosts\.yml$/,
  /\/(?:application_default_credentials\.json|(?:credentials|access_tokens)\.db|rclone\.conf)$/,
  /\/\.azure\/\w*token\w*\.json$|\/\.gnupg\/(?:private-keys|secring)|\/huggingface\/token$|\/age\/keys\.txt$/i,
  /\/config\/(?:master|credentials\/\w+)\.key$|\.(?:p12|pfx|jks|keystore|ppk)$|\.tfstate(?:\.backup)?$/,
  /^\/etc\/g?shadow$|^\/proc\/[^/]+\/environ$|^(?:\/var)?\/run\/secrets\//,
]

/** Files that only sometimes hold one, so their text decides. */
const KEY_FILE = /\.(?:pem|key|p8|asc)$/
const SETTINGS_FILE =
  /^\.(?:npmrc|yarnrc\.yml|envrc|my\.cnf|flaskenv)$|^\.?(?:secrets?|credentials|auth|local\.settings)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties)$|^credentials$|\.tfvars(?:\.json)?$|\.secret\.exs$|(?:service[_-]?account|client_secret|adminsdk).*\.json$|^(?:wp-config\.php|settings\.xml|(?:gradle|key|keystore)\.properties)$/i
const PUBLIC_PART = /-----BEGIN (?:CERTIFICATE|[A-Z ]*PUBLIC KEY|DH PARAM|PGP SIG)/
const SECRET_VALUE =
  /(?:secret|token|password|passwd|_auth|key(?:_base)?|oauth)["']?[ \t]*[=:,>][ \t]*["']?(?!ENC\[|process\.|env\b|var\.)[\w/+-][^\s"']{3}|:\/\/[^\s:/]{1,99}:[^\s@$]{1,99}@/i

export function isSecretFile(path: string, context: GuardContext): boolean {
  if (context.settings.secret_files.some((pattern) => isDeclared(path, pattern, context)))
    return true
  const name = basename(path)
  if (EXAMPLE.test(name) || SOURCE.test(name)) return false
  const isHere = isAbsolute(path)
  // Agents try `.env` in every project, so reading one that does not exist is not stopped.
  if (DOTENV.test(name)) return !isHere || (existsSync(path) && !isFolder(path))
  if (CREDENTIALS.some((ending) => ending.test(isHere ? path : `/${path}`))) return true
  if (KEY_FILE.test(name)) {
    const text = isHere ? smallText(path) : undefined
    if (text === undefined) return !isHere && /key/.test(name)
    return (
      text.includes('PRIVATE KEY') || !(PUBLIC_PART.test(text) || /cert|chain|pub|^ca\b/.test(name))
    )
  }
  return SETTINGS_FILE.test(name) && isHere && SECRET_VALUE.test(smallText(path) ?? '')
}

/** As `isSecretFile`, for a file of this machine that may be a link to one. */
export function leadsToSecret(path: string, context: GuardContext): boolean {
  return isSecretFile(path, context) || (isAbsolute(path) && isSecretFile(canonical(path), context))
}

/** For a file that is not on this disk, such as one in a commit. */
export function isNamedAsSecret(path: string, context: GuardContext): boolean {
  return isSecretFile(path.replace(/^\/+/, ''), context)
}

/** The secret files under a folder, nearest first, among a bounded number of entries. */
export function secretFilesUnder(
  top: string,
  context: GuardContext,
  admits: (entry: Dirent) => boolean,
): string[] {
  const found: string[] = []
  const folders = [top]
  let entriesLeft = MOST_ENTRIES
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      if (entriesLeft-- === 0) return found
      if (!admits(entry)) continue
      const path = join(folder, entry.name)
      if (entry.isDirectory() && !NOT_SEARCHED.includes(entry.name)) folders.push(path)
      if (entry.isFile() && isSecretFile(path, context)) found.push(path)
    }
  }
  return found
}

/** The text of an ordinary file that is small enough to look at. */
export function smallText(path: string): string | undefined {
  try {
    const stats = statSync(path)
    return stats.isFile() && stats.size <= LARGEST_BYTES ? readText(path) : undefined
  } catch {
    // What Belay cannot read, the command cannot print.
    return undefined
  }
}

export function isFolder(path: string): boolean {
  return isAbsolute(path) && existsSync(`${path}/.`)
}

/** A pattern matches the end of a path, or a folder above it, unless it starts at `/` or `~`. */
function isDeclared(path: string, pattern: string, { userHome }: GuardContext): boolean {
  const plain = pattern.replace(/^~(?=\/)/, () => userHome).replace(/^(?:\.|\*\*)\/|\/$/g, '')
  if (!plain.includes('/')) return path.split('/').slice(-2).some(starWildcard(plain))
  const whole = (isAbsolute(plain) ? plain : `*/${plain}`).replaceAll('**/', '*')
  const rooted = isAbsolute(path) ? path : `/${path}`
  return starWildcard(whole)(rooted) || starWildcard(`${whole}/*`)(rooted)
}
