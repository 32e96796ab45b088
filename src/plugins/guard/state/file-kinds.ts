import { basename, dirname, relative, sep } from 'node:path'

const words = (text: string): string[] => text.trim().split(/\s+/)

/** Folders that only a tool fills, whether or not git has been told to ignore them. */
const TOOL_FOLDERS = new Set(
  words(`
    node_modules bower_components .next .nuxt .svelte-kit .angular .turbo .parcel-cache .vite
    .nyc_output .expo .docusaurus __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox
    .venv venv .eggs htmlcov .ipynb_checkpoints .hypothesis .dart_tool .stack-work dist-newstyle
    _build .build DerivedData Pods CMakeFiles .zig-cache zig-out .terraform .terragrunt-cache
    .sass-cache .jekyll-cache .cache`),
)

/** Folders that hold output when they are at the top of a project, or ignored. */
const OUTPUT_FOLDERS = new Set(words('dist build out target coverage obj vendor deps .gradle tmp'))

const JUNK =
  /(^(\.DS_Store|Thumbs\.db|nohup\.out|a\.out|\.coverage|\.eslintcache|coverage\.(out|xml))|~|\.(py[co]|o|obj|class|log|tmp|temp|bak|orig|rej|sw[op]|pid|tsbuildinfo|egg-info))$/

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

export function isJunk(name: string): boolean {
  return JUNK.test(name) || TOOL_FOLDERS.has(name)
}

export function isToolFolder(path: string): boolean {
  return TOOL_FOLDERS.has(basename(path)) || path.endsWith('.egg-info')
}

export function isOutputFolder(path: string): boolean {
  return OUTPUT_FOLDERS.has(basename(path))
}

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
  const isOutput = OUTPUT_FOLDERS.has(first) && !trackedFolders?.has(first)
  return isOutput || names.some(isToolFolder) || JUNK.test(basename(path))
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
