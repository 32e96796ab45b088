import { join } from 'node:path'
import { notice, type Report } from '../../core/outcome.ts'
import { entriesIn, readText } from '../../system/files.ts'
import { type HookFile, isHookFile } from './catalog.ts'

const SET_ASIDE = /^[._#]|~$|\.(?:bak|orig)$/
const COMPANION = /^(?:node_modules|tests?|README|LICENSE|Makefile)$|\.(?:test|spec|d)\.\w+$/
/** A hooks.json is most likely another tool's list of hooks. */
const DATA = /(?<!^hooks)\.json$|\.(?:md|txt|csv|toml|ya?ml|lockb?|log|map)$/
const ADVICE =
  'A hook is a .ts, .mts, .js or .mjs file directly in hooks/, and other languages need an overlay. If it is no hook, start its name with _.'

/** Reports what looks like a hook but is not loaded, unless one of the hooks uses it. */
export function findStrays(source: string, folder: string, files: readonly HookFile[]): Report[] {
  const isUsed = (name: string): boolean => files.some(({ code }) => code?.includes(name))
  const isStray = (name: string, isFolder: boolean): boolean => {
    if (isHookFile(name) || [SET_ASIDE, COMPANION, DATA].some((kind) => kind.test(name))) {
      return false
    }
    return isFolder ? !isUsed(`${name}/`) && holdsPlugin(join(folder, name)) : !isUsed(name)
  }
  // A file that did not load may be the one that uses it.
  if (files.some(({ code }) => code === undefined)) return []
  return entriesIn(folder)
    .filter((entry) => isStray(entry.name, entry.isDirectory()))
    .map(({ name }) => notice(source, `${name} is not loaded. ${ADVICE}`))
}

function holdsPlugin(folder: string): boolean {
  const scripts = entriesIn(folder).filter((entry) => entry.isFile() && isHookFile(entry.name))
  return scripts.some(({ name }) => {
    try {
      return name.startsWith('index.') || readText(join(folder, name))?.includes('definePlugin(')
    } catch {
      // An unreadable file must not keep the real hooks from loading.
      return false
    }
  })
}
