import { FRONT_MATTER_FOLDERS } from '../hosts/plugin-layouts.ts'
import { finding } from './finding.ts'
import { type Checking, type Folder, readBytes } from './folder.ts'
import type { Plugin } from './plugins.ts'

/** A skill or an agent may bring hooks of its own, which no manifest shows. */
export function* checkFrontMatter(folder: Folder, plugin: Plugin): Checking {
  for (const [file, path] of plugin.files) {
    const [top = ''] = path.toLowerCase().split('/')
    if (!FRONT_MATTER_FOLDERS.includes(top) || !/\.md$/i.test(path)) continue
    const bytes = yield* readBytes(folder, file)
    const index = frontMatterOf(new TextDecoder().decode(bytes)).findIndex(declaresHooks)
    if (index < 0) continue
    yield finding('inline-hooks', { file, line: index + 1 }, 'Its front matter declares hooks.')
  }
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
