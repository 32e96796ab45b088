// A repository's hooks start scripts by their paths in the checkout, so no snapshot can run in their
// place. They run only while the entries and those scripts are as they were allowed.
import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, relative, resolve } from 'node:path'
import { UserError } from '../core/errors.ts'
import { entriesIn, tryStat } from '../system/files.ts'
import { isWithin, toPosix } from '../system/paths.ts'
import { canonical, type Place } from '../system/project.ts'
import { EXCLUDED_NAMES } from '../trust/names.ts'
import { type Tree, treeOf } from '../trust/tree.ts'
import type { ImportedHook } from './hook.ts'
import { type ClaudeSettings, readClaudeSettings } from './settings.ts'

/** Hooks keep logs and state beside their scripts, and those change all the time. */
const SCRIPT = /^[^.]+$|\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|go|ps1|jq|awk)$/
const ANY_EXECUTE_BIT = 0o111
const MOST_BYTES = 64 * 1024 * 1024
const PROJECT_DIR = /\$\{CLAUDE_PROJECT_DIR[^}]*\}|\$CLAUDE_PROJECT_DIR|\$PWD|\$\(git [^)]*\)/g

export interface ProjectHooks extends ClaudeSettings {
  /** The entries, as `hooks.json`, and the scripts. Its digest is the one that is allowed. */
  tree: Tree
}

export function readProjectSettings({ worktree }: Place): ClaudeSettings {
  // In the home folder, `settings.json` is the user's own.
  const shared = worktree === canonical(homedir()) ? [] : ['settings.json']
  const files = [...shared, 'settings.local.json'].map((name) => join(worktree, '.claude', name))
  return readClaudeSettings(
    files.filter((file) => tryStat(file)?.isFile()),
    'project',
  )
}

export function readProjectHooks(place: Place): ProjectHooks {
  const { worktree } = place
  const settings = readProjectSettings(place)
  const contents = new Map([['hooks.json', Buffer.from(JSON.stringify(settings.hooks, null, 2))]])
  const named = settings.hooks.flatMap(wordsOf).map((word) => resolve(worktree, word))
  let room = MOST_BYTES
  for (const file of new Set([...named, ...filesUnder(join(worktree, '.claude', 'hooks'))])) {
    const stats = isWithin(file, worktree) ? tryStat(file) : undefined
    if (!stats?.isFile() || !(SCRIPT.test(basename(file)) || stats.mode & ANY_EXECUTE_BIT)) continue
    room -= stats.size
    if (room < 0) throw new UserError(`${file} takes the hooks' scripts past 64 MiB. Trim them.`)
    contents.set(`scripts/${toPosix(relative(worktree, file))}`, readFileSync(file))
  }
  return { ...settings, tree: treeOf(contents) }
}

/** Every piece of the command that could be a path, also inside the text for an inner shell. */
export function wordsOf({ command, args = [] }: ImportedHook): string[] {
  return [command, ...args].flatMap((each) => {
    const line = each.replace(PROJECT_DIR, '.')
    const quoted = line.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"';&|()<>])+/g) ?? []
    const unquoted = quoted.map((word) => word.replace(/["'\\]/g, ''))
    return [line, ...unquoted, ...unquoted.flatMap((word) => word.split(/[\s;&|()<>=]+/))]
  })
}

function filesUnder(folder: string): string[] {
  return entriesIn(folder)
    .filter(({ name }) => !EXCLUDED_NAMES.includes(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name)
      return entry.isDirectory() ? filesUnder(path) : path
    })
}
