import { createRequire } from 'node:module'
import type * as Esbuild from 'esbuild'
import { dependencies } from '../../package.json'
import { UserError } from '../core/errors.ts'
import { currentHome } from './home.ts'
import { quoteIfNeeded } from './quote.ts'

/** What users' own hooks need. Belay's plugin comes without them, and finds them in the home. */
const FOR_HOOKS = ['esbuild', '@types/node', 'valibot'] as const

/** The path of a file in one of those packages. */
export function dependencyFile(name: (typeof FOR_HOOKS)[number], file: string): string {
  try {
    return createRequire(__filename).resolve(`${name}/${file}`)
  } catch {
    const packages = FOR_HOOKS.map((each) => `${each}@${dependencies[each]}`).join(' ')
    const install = `npm install --prefix ${quoteIfNeeded(currentHome().root)} ${packages}`
    throw new UserError(
      `Hook files need ${name}, which is not installed. If Belay is an agent's plugin, ` +
        `run \`${install}\`. Otherwise install belay-hooks again.`,
    )
  }
}

export function loadEsbuild(): typeof Esbuild {
  return createRequire(__filename)(dependencyFile('esbuild', 'lib/main.js'))
}
