import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The licences of the packages that these bundled files belong to. */
export function noticesFor(inputs: Iterable<string>): string {
  const packageOf = /^.*node_modules\/(@[^/]+\/)?[^/]+/
  const folders = new Set([...inputs].flatMap((input) => input.match(packageOf)?.[0] ?? []))
  return [...folders].sort().map(noticeOf).join('\n\n')
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each))
  const text = file ? readFileSync(join(folder, file), 'utf8').trim() : ''
  return `== ${name} ${version} (${license}) ==\n${text}`
}
