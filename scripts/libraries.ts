import type { BuildOptions, Plugin } from 'esbuild'

/** Large packages, or scopes of them, that few runs use. */
const LARGE = /^@?(atcute|clack|diff|hono|modelcontextprotocol|pg|yaml)(?:\/|$)/

/** The readers of other shells are loaded at their first call, since a line is read synchronously. */
const TRANSLATORS = { path: 'translate', namespace: 'translators' }

/**
 * Keeps each large library in a bundle of its own, which is read only when a module that imports
 * it first runs.
 */
export class Libraries {
  /** The paths that were imported from each library. */
  readonly #imports = new Map<string, Set<string>>()

  /** Turns each import of a large library into a look-up in its bundle. */
  readonly plugin: Plugin = {
    name: 'libraries',
    setup: (bundler) => {
      bundler.onResolve({ filter: LARGE }, ({ path }) => ({ path, namespace: 'library' }))
      bundler.onResolve({ filter: /\/translate\/index\.ts$/ }, () => TRANSLATORS)
      bundler.onLoad({ filter: /./, namespace: TRANSLATORS.namespace }, () => ({
        contents: `export const translate = (...args) => require('./translate.cjs').translate(...args)`,
      }))
      bundler.onResolve({ filter: /^\.\/translate\.cjs$/ }, () => ({ external: true }))
      bundler.onResolve({ filter: /./, namespace: 'library' }, () => ({ external: true }))
      bundler.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => {
        const file = `lib-${LARGE.exec(path)?.[1]}.cjs`
        this.#imports.set(file, new Set(this.#imports.get(file)).add(path))
        return { contents: `module.exports = require('./${file}')['${path}']` }
      })
    },
  }

  /** How to build the libraries that the plugin has met. */
  builds(outdir: string): BuildOptions[] {
    return [...this.#imports].map(([file, paths]) => {
      const lines = [...paths].sort().map((path) => `export * as '${path}' from '${path}'`)
      return {
        stdin: { contents: lines.join('\n'), resolveDir: '.' },
        outfile: `${outdir}/${file}`,
      }
    })
  }
}
