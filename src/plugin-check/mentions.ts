import { resolveInside } from './folder.ts'
import { ROOT_VARIABLE } from './manifests.ts'
import type { Plugin } from './plugins.ts'

/** What follows a root variable or a lone dot, up to a character that would end a path. */
const PATH = new RegExp(
  `(?:${ROOT_VARIABLE}[\\\\"']{0,2}|(?<![\\w./])\\.)(?=/([^"'\`\\\\;&|<>()\\n]{1,255}))`,
  'g',
)

/**
 * The plugin's files that a command of any form names. They are pinned, so that an accepted
 * command cannot come to run other code unnoticed.
 */
export function filesMentioned({ root, files }: Plugin, text: string): string[] {
  return [...text.matchAll(PATH)].flatMap(([, rest = '']) => {
    // A space may be part of the path, or end it.
    const words = rest.split(' ')
    const paths = words.map((_, index) => words.slice(0, index + 1).join(' '))
    return paths
      .flatMap((path) => resolveInside(root, path) ?? [])
      .filter((file) => files.has(file))
  })
}
