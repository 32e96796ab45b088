import { lstatSync, type Stats } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import { entriesIn } from '../../../system/files.ts'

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

const MOST_ENTRIES = 2000

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    // What cannot be reached cannot be deleted either.
    return undefined
  }
}

export function isJunk(name: string): boolean {
  return JUNK.test(name) || TOOL_FOLDERS.has(name)
}

/** Whether a tool made this path of a project, going by its name and those of its folders. */
export function isGenerated(path: string, top: string): boolean {
  const names = relative(top, path).split(sep)
  const isMadeByTool = (name: string): boolean =>
    TOOL_FOLDERS.has(name) || name.endsWith('.egg-info')
  return OUTPUT_FOLDERS.has(names[0] ?? '') || names.some(isMadeByTool) || JUNK.test(basename(path))
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(basename(path))
}

export function isIrreplaceable(path: string): boolean {
  const name = basename(path)
  return IRREPLACEABLE.some((pattern) => pattern.test(name)) && !TEMPLATE.test(name)
}

/** The files at or below a path, nearest first and up to a limit. Build output is skipped. */
export function filesAt(path: string): string[] {
  const stats = statsOf(path)
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : []
  const files: string[] = []
  const folders = [path]
  for (const folder of folders) {
    if (files.length + folders.length > MOST_ENTRIES) break
    if (TOOL_FOLDERS.has(basename(folder)) || OUTPUT_FOLDERS.has(basename(folder))) continue
    for (const entry of entriesIn(folder)) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name))
      if (entry.isFile()) files.push(join(folder, entry.name))
    }
  }
  return files
}
