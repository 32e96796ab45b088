// Points the user's editor at the types in this installation of Belay.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { dependencyFile } from '../../../system/dependencies.ts'
import { readText, writeAtomically } from '../../../system/files.ts'
import type { Home } from '../../../system/home.ts'
import { builtFile } from '../../../system/package.ts'
import { pretty } from '../../../terminal/output.ts'

const BASE = 'tsconfig.hooks.json'

export function hasTypes(home: Home): boolean {
  return existsSync(join(home.root, BASE))
}

/** The user's tsconfig.json is written only once. Returns what to add to one that they brought. */
export function writeTypes(home: Home): string | undefined {
  const nodeTypes = dirname(dependencyFile('@types/node', 'package.json'))
  const compilerOptions = {
    target: 'es2023',
    lib: ['es2023'],
    module: 'preserve',
    moduleResolution: 'bundler',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    typeRoots: [dirname(nodeTypes)],
    types: ['node'],
    paths: {
      'belay-hooks': [builtFile('types/index.d.ts')],
      'belay-hooks/testing': [builtFile('types/testing.d.ts')],
    },
  }
  writeJson(join(home.root, BASE), { compilerOptions })

  const own = join(home.hooks, 'tsconfig.json')
  const text = readText(own)
  if (text === undefined) writeJson(own, { extends: `../${BASE}` })
  if (text === undefined || text.includes(BASE)) return undefined
  return `For Belay's types in your editor, add "extends": "../${BASE}" to ${pretty(own)}.`
}

function writeJson(path: string, value: object): void {
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`)
}
