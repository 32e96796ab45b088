import { posix } from 'node:path'
import { FRONT_MATTER_FIELDS, FRONT_MATTER_PATHS } from '../hosts/plugin-layouts.ts'
import { member, stringsIn } from './document.ts'
import { finding } from './finding.ts'
import { type Checking, type Folder, readBytes, resolveInside } from './folder.ts'
import { ROOT_PREFIX } from './manifests.ts'
import type { Plugin } from './plugins.ts'

/** A skill or an agent may bring hooks that no manifest shows. Returns each such front matter. */
export function* checkFrontMatter(folder: Folder, plugin: Plugin): Checking<string[]> {
  const places = new Set([...FRONT_MATTER_PATHS, ...namedPlaces(plugin)])
  const texts: string[] = []
  for (const [file, path] of plugin.files) {
    if (!/\.md$/i.test(path) || !liesIn(places, path.toLowerCase())) continue
    const lines = frontMatterOf(new TextDecoder().decode(yield* readBytes(folder, file)))
    const index = lines.findIndex(declaresHooks)
    if (index < 0) continue
    yield finding('inline-hooks', { file, line: index + 1 }, 'Its front matter declares hooks.')
    texts.push(lines.join('\n').replaceAll('\r', ''))
  }
  return texts
}

function namedPlaces({ manifests, entries }: Plugin): string[] {
  return [...manifests, ...entries]
    .flatMap((holder) => FRONT_MATTER_FIELDS.flatMap((field) => member(holder, field) ?? []))
    .flatMap(stringsIn)
    .flatMap((path) => resolveInside('.', path.replace(ROOT_PREFIX, './').toLowerCase()) ?? [])
}

function liesIn(places: Set<string>, path: string): boolean {
  return places.has(path) || (path !== '.' && liesIn(places, posix.dirname(path)))
}

function frontMatterOf(text: string): string[] {
  const lines = text.split('\n')
  const isFence = (line = ''): boolean => line.trimEnd() === '---'
  if (!isFence(lines[0])) return []
  const end = lines.findIndex((line, index) => index > 0 && isFence(line))
  return lines.slice(0, Math.max(end, 0))
}

function declaresHooks(line: string): boolean {
  return /^["']?hooks["']?\s*:/.test(line)
}
