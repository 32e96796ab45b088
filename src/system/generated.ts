// What tools make, and can make again, going by its name.
import { basename } from 'node:path'
import { words } from '../core/text.ts'

/** Folders that only a tool fills, whether or not git has been told to ignore them. */
export const TOOL_FOLDERS = new Set(
  words(`
    node_modules bower_components .next .nuxt .svelte-kit .angular .turbo .parcel-cache .vite
    .nyc_output .expo .docusaurus __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox
    .venv venv .eggs htmlcov .ipynb_checkpoints .hypothesis .dart_tool .stack-work dist-newstyle
    _build .build DerivedData Pods CMakeFiles .zig-cache zig-out .terraform .terragrunt-cache
    .sass-cache .jekyll-cache .cache .output .astro .serverless cdk.out elm-stuff _opam`),
)

/** Folders that hold output when they are at the top of a project, or ignored. */
const OUTPUT_FOLDERS = new Set(words('dist build out target coverage obj vendor deps .gradle tmp'))

const JUNK =
  /(^(\.DS_Store|Thumbs\.db|nohup\.out|a\.out|\.coverage|\.eslintcache|coverage\.(out|xml))|~|\.(py[co]|o|obj|class|log|tmp|temp|bak|orig|rej|sw[op]|pid|tsbuildinfo|egg-info))$/

/** Where version control systems keep their history. */
export const HISTORY_FOLDERS = new Set(words('.git .hg .jj .pijul .sl .svn'))

export function isJunk(name: string): boolean {
  return JUNK.test(name) || TOOL_FOLDERS.has(name)
}

export function isToolFolder(path: string): boolean {
  return TOOL_FOLDERS.has(basename(path)) || path.endsWith('.egg-info')
}

export function isOutputFolder(path: string): boolean {
  return OUTPUT_FOLDERS.has(basename(path))
}
