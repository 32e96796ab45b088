// How to bundle what `belay plugin build` copies into each plugin. Each event there is a process
// of its own, so a hook loads as little as it can.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import type { BuildOptions, Plugin } from 'esbuild'

/** Modules that most events never call, with the bundle or built-in that has their functions. */
const LAZY: { module: RegExp; from: string; names: string[] }[] = [
  { module: /\/shell\/tool\.ts$/, from: './shell.cjs', names: ['parseCommands', 'folderAfter'] },
  { module: /\/translate\/index\.ts$/, from: './translate.cjs', names: ['translate'] },
  { module: /\/redact\.ts$/, from: './redact.cjs', names: ['redact', 'redactId'] },
  ...['crypto', 'child_process', 'stream', 'stream/consumers', 'timers/promises'].map((from) => ({
    module: new RegExp(`^node:${from}$`),
    from,
    names: Object.keys(createRequire(import.meta.url)(from)),
  })),
]

const lean: Plugin = {
  name: 'lean',
  setup(bundler) {
    for (const { module, from, names } of LAZY) {
      const namespace = `lazy ${from}`
      const lines = names.map(
        (name) => `export const ${name} = (...args) => require('${from}').${name}(...args)`,
      )
      bundler.onResolve({ filter: module }, ({ kind }) =>
        kind === 'entry-point' ? undefined : { path: from, namespace },
      )
      bundler.onLoad({ filter: /./, namespace }, () => ({ contents: lines.join('\n') }))
      bundler.onResolve({ filter: /./, namespace }, () => ({ external: true }))
    }
    bundler.onResolve({ filter: /^\.\/(plugin|valibot)\.cjs$/ }, () => ({ external: true }))
    // No `import()` of Belay's modules is reached here, yet each would keep unused code in the bundle.
    bundler.onResolve({ filter: /\.ts$/ }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    )
    // A module of Belay's that nothing is used from is left out, with all that it imports.
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path),
      sideEffects: false,
    }))
  },
}

/** A built plugin is never wired and reads no past sessions, so a host leaves those parts empty. */
const withoutInstallers: Plugin = {
  name: 'without-installers',
  setup(bundler) {
    const namespace = 'emptied'
    bundler.onResolve({ filter: /\/(install|session-database)\.ts$/ }, (imported) => {
      const isHost = /hosts[\\/][^\\/]+[\\/]index\.ts$/.test(imported.importer)
      return isHost ? { path: resolve(imported.resolveDir, imported.path), namespace } : undefined
    })
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => {
      const names = readFileSync(path, 'utf8').match(/(?<=^export (?:const|function) )\w+/gm) ?? []
      return { contents: names.map((name) => `export function ${name}() {}`).join('\n') }
    })
  },
}

export function standaloneBuild(outdir: string): BuildOptions {
  return {
    outdir,
    entryPoints: {
      hook: 'src/plugin-build/standalone/loader.ts',
      runtime: 'src/plugin-build/standalone/runtime.ts',
      server: 'src/plugin-build/standalone/mcp.ts',
      shell: 'src/shell/tool.ts',
      translate: 'src/shell/translate/index.ts',
      redact: 'src/store/redact.ts',
      valibot: 'valibot',
    },
    plugins: [withoutInstallers, lean],
  }
}
