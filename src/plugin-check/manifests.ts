import { PATH_FIELDS, ROOT_VARIABLES } from '../hosts/plugin-layouts.ts'
import { type JsonNode, member, oneOrMany, stringOf } from './document.ts'
import { finding, quoted, type SourceLocation } from './finding.ts'
import { type Checking, type Folder, resolveInside } from './folder.ts'
import { hookFields, type Plugin } from './plugins.ts'

const ROOT_NAMES = ROOT_VARIABLES.join('|')
/** The source of a pattern. */
export const ROOT_VARIABLE = `\\$(?:\\{(?:${ROOT_NAMES})\\}|${ROOT_NAMES})`
/** A root variable and the slash after it. */
export const ROOT_PREFIX = new RegExp(`^${ROOT_VARIABLE}/`)

export function* checkVersions({ manifests, entries }: Plugin): Checking {
  let first: { version: string; file: string } | undefined
  for (const value of [...manifests, ...entries].flatMap((each) => member(each, 'version') ?? [])) {
    const version = stringOf(value)
    if (version === undefined) {
      yield finding('malformed', value, '"version" must be a string.')
      continue
    }
    first ??= { version, file: value.file }
    if (version === first.version) continue
    const message = `It says ${quoted(version)}, but ${first.file} says ${quoted(first.version)}.`
    yield finding('version-mismatch', value, message)
  }
}

export function* checkPaths({ root, manifests, entries }: Plugin): Checking {
  for (const holder of [...manifests, ...entries]) {
    for (const value of PATH_FIELDS.flatMap((field) => oneOrMany(member(holder, field)))) {
      const path = stringOf(value)
      if (path !== undefined) yield* follow(root, path, value)
    }
  }
}

/** Returns the hook files that the manifests name, and the hooks they hold themselves. */
export function* findDeclared(
  folder: Folder,
  plugin: Plugin,
): Checking<{ named: Set<string>; inline: JsonNode[] }> {
  const named = new Set<string>()
  const inline: JsonNode[] = []
  for (const value of hookFields(plugin).flatMap(oneOrMany)) {
    const path = stringOf(value)
    if (value.members) {
      yield finding('inline-hooks', value, 'Hooks are written in the manifest, out of any pin.')
      inline.push(value)
    } else if (path === undefined) {
      yield finding('malformed', value, '"hooks" must be a path or a list of paths.')
    } else {
      const file = yield* findFile(folder, plugin.root, path, value)
      if (file) named.add(file)
    }
  }
  return { named, inline }
}

export function* findFile(
  folder: Folder,
  root: string,
  path: string,
  location: SourceLocation,
): Checking<string | undefined> {
  const file = yield* follow(root, path, location)
  if (file === undefined || folder.files.has(file)) return file
  yield finding('missing-file', location, `The plugin has no file ${quoted(path)}.`)
  return undefined
}

function* follow(
  root: string,
  path: string,
  location: SourceLocation,
): Checking<string | undefined> {
  const file = resolveInside(root, path.replace(ROOT_PREFIX, './'))
  if (file === undefined) {
    yield finding('path-escape', location, `${quoted(path)} leaves the plugin.`)
  }
  return file
}
