import { basename, dirname, relative, sep } from 'node:path'
import { isJunk, isOutputFolder, isToolFolder } from '../../../system/generated.ts'

const LOCK_FILE = /(\.lockb?|-lock\.(json|yaml)|\.lock\.(json|hcl)|^go\.sum|^Package\.resolved)$/

/** What people keep out of git because it is private, not because it can be made again. */
const IRREPLACEABLE = [
  /^\.env(rc)?($|\.)|\.env$|^\.dev\.vars$/,
  /\.(key|pem|p12|pfx|p8|jks|keystore)$|^id_(rsa|dsa|ecdsa|ed25519)$/,
  /^\.?(secrets?|credentials|service-?account.*)(\.(json|ya?ml|toml))?$/,
  /\.(tfstate|tfvars)$/,
  /^(db|dev|development|prod|production|app|data|database)\.(sqlite3?|db)$/,
]
const TEMPLATE = /\.(example|sample|template|dist)$/

/** Where other version control systems keep their history, which git ignores. */
const HISTORY_FOLDER = /[\\/]\.(jj|hg|sl|pijul)[\\/]/

/**
 * Whether a tool made this path of a project, going by its name and those of its folders. A `build`
 * among the folders that git tracks holds sources.
 */
export function isGenerated(
  path: string,
  top: string,
  trackedFolders?: ReadonlySet<string>,
): boolean {
  const names = relative(top, path).split(sep)
  const [first = ''] = names
  const isOutput = isOutputFolder(first) && !trackedFolders?.has(first)
  return isOutput || names.some(isToolFolder) || isJunk(basename(path))
}

/** Whether a folder between `base` and the file is named like a tool's or a build's. */
export function isInOutput(file: string, base: string): boolean {
  const names = relative(base, dirname(file)).split(sep)
  return names.some((name) => isToolFolder(name) || isOutputFolder(name))
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(basename(path))
}

export function isIrreplaceable(path: string): boolean {
  if (HISTORY_FOLDER.test(path)) return true
  const name = basename(path)
  return IRREPLACEABLE.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name)
}
