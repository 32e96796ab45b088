import { basename, isAbsolute } from 'node:path'
import { starWildcard } from '../../../shell/wildcard.ts'
import { THIS_PLATFORM } from '../../../system/path-rules.ts'
import { toPosix } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext } from '../rule.ts'
import { mayBeFile, type ReadOptions, walk } from '../state/disk.ts'
import { textStart } from '../state/text.ts'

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

type Declarations = Pick<GuardContext, 'settings' | 'userHome'>

/** With `copy`, it is about the file that held this text, whatever is at the path now. */
export function isSecretFile(path: string, context: Declarations, copy?: string): boolean {
  if (context.settings.secret_files.some((pattern) => isDeclared(path, pattern, context))) {
    return true
  }
  const spelling = spellingOf(path)
  const name = basename(spelling)
  if (EXAMPLE.test(name) || SOURCE.test(name)) return false
  const isHere = isAbsolute(path)
  // Agents try `.env` in every project, so reading one that does not exist is not stopped.
  if (DOTENV.test(name)) return !isHere || copy !== undefined || mayBeFile(path)
  if (CREDENTIALS.some((ending) => ending.test(isHere ? spelling : `/${spelling}`))) return true
  const isKey = KEY_FILE.test(name)
  if (!isKey && !SETTINGS_FILE.test(name)) return false
  const start = copy === undefined ? isHere && textStart(path) : { text: copy, isWhole: true }
  // Where the text cannot be read, the name decides.
  if (!start) return isHere ? mayBeFile(path) : isKey && /key/.test(name)
  const { text, isWhole } = start
  if (!isKey) return !isWhole || SECRET_VALUE.test(text)
  if (text.includes('PRIVATE KEY')) return true
  return isWhole && !PUBLIC_PART.test(text) && !/cert|chain|pub|^ca\b/.test(name)
}

export function holdsSecretValue(path: string): boolean {
  return SECRET_VALUE.test(textStart(path)?.text ?? '')
}

function spellingOf(path: string): string {
  return THIS_PLATFORM.fold(toPosix(path))
}

/** As `isSecretFile`, for a file of this machine that may be a link to one. */
export function leadsToSecret(path: string, context: GuardContext): boolean {
  return isSecretFile(path, context) || (isAbsolute(path) && isSecretFile(canonical(path), context))
}

/** For a file that is not on this disk, such as one in a commit. */
export function isNamedAsSecret(path: string, context: GuardContext): boolean {
  return isSecretFile(path.replace(/^\/+/, ''), context)
}

/** The secret files under a folder, nearest first. */
export async function secretFilesUnder(
  top: string,
  context: GuardContext,
  { admits, skipsDenied }: ReadOptions & { admits(name: string, isFolder: boolean): boolean },
): Promise<string[]> {
  const enters = (folder: string): boolean =>
    !NOT_SEARCHED.includes(basename(folder)) && admits(basename(folder), true)
  const found: string[] = []
  for await (const { path, entry } of walk(top, context, { enters, skipsDenied })) {
    if (entry.isFile() && admits(entry.name, false) && isSecretFile(path, context)) found.push(path)
  }
  return found
}

/** A pattern matches the end of a path, or a folder above it, unless it starts at `/` or `~`. */
function isDeclared(file: string, pattern: string, { userHome }: Declarations): boolean {
  const path = spellingOf(file)
  const plain = spellingOf(pattern)
    .replace(/^~(?=\/)/, () => spellingOf(userHome))
    .replace(/^(?:\.|\*\*)\/|\/$/g, '')
  if (!plain.includes('/')) return path.split('/').slice(-2).some(starWildcard(plain))
  const whole = (isAbsolute(plain) ? plain : `*/${plain}`).replaceAll('**/', '*')
  const rooted = isAbsolute(path) ? path : `/${path}`
  return starWildcard(whole)(rooted) || starWildcard(`${whole}/*`)(rooted)
}
