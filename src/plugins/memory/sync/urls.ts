import { rmSync } from 'node:fs'
import { UserError } from '../../../core/errors.ts'
import { isFields } from '../../../core/json.ts'
import { readText, writeAtomically } from '../../../system/files.ts'
import type { Home } from '../../../system/home.ts'

export function readUrls(home: Home): Map<string, string> {
  const text = readText(home.syncUrls) ?? '{}'
  try {
    const urls: unknown = JSON.parse(text)
    if (isFields(urls)) return new Map(Object.entries(urls).map(([key, url]) => [key, String(url)]))
  } catch {
    // The parser's message would quote the file, passwords included.
  }
  throw new UserError(`${home.syncUrls} is damaged. Delete it and run \`belay sync setup\` again.`)
}

export function setUrl(home: Home, project: string, url: string | undefined): void {
  const urls = readUrls(home)
  if (url === undefined) urls.delete(project)
  else urls.set(project, url)
  if (urls.size === 0) rmSync(home.syncUrls, { force: true })
  else writeAtomically(home.syncUrls, JSON.stringify(Object.fromEntries(urls), null, 2))
}
