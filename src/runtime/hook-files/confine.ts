import { readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { relative, sep } from 'node:path'
import type { Plugin } from 'esbuild'
import { canonical } from '../../system/project.ts'
import { type Hashes, sha256 } from '../../trust/tree.ts'

/** Lets into a bundle only Node's modules, Belay's, and the hashed bytes of one tree. */
export function confinedTo(root: string, hashes: Hashes): Plugin {
  const outside = (path: string) => ({
    errors: [{ text: `${path} is not among the allowed files` }],
  })
  return {
    name: 'confine',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
        return kind === 'entry-point' || isBuiltin(path) ? undefined : outside(path)
      })
      bundler.onLoad({ filter: /./ }, ({ path }) => {
        const member = relative(canonical(root), path).replaceAll(sep, '/')
        const contents = hashes.has(member) && readFileSync(path)
        return contents && sha256(contents) === hashes.get(member)
          ? { contents, loader: 'default' }
          : outside(member)
      })
    },
  }
}
