// Bundles the package into dist/, or the folder named.
// Programs are CommonJS, which Node starts faster than a module.
import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { type BuildOptions, build, type Plugin } from 'esbuild'
import { noticesFor } from './notices.ts'

const PROGRAMS = new Map([
  ['belay', 'src/cli/belay.ts'],
  ['one-shot', 'src/runtime/one-shot.ts'],
  ['program', 'src/cli/program.ts'],
  ['server', 'src/runtime/server/main.ts'],
  ['worker', 'src/runtime/server/worker.ts'],
  ['hook-process', 'src/runtime/user-hooks/child.ts'],
])

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.sh': 'text', '.pl': 'text', '.ps1': 'text' },
  legalComments: 'none',
  logLevel: 'warning',
  metafile: true,
}

/** Gives each `import('./file.ts')` a bundle of its own, so that unused code is not even parsed. */
const splitLazyImports: Plugin = {
  name: 'split-lazy-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined
      const entry = resolve(resolveDir, path)
      const name = relative('src', entry).replace(/\.ts$/, '').replace(/\W/g, '-')
      PROGRAMS.set(name, entry)
      return { path: `./${name}.cjs`, external: true }
    })
  },
}

/** Loads Node's slower modules at the first call into them. Only their functions are offered. */
const deferSlowModules: Plugin = {
  name: 'defer-slow-modules',
  setup(bundler) {
    const filter = /^node:(crypto|child_process|net|timers\/promises|fs\/promises)$/
    bundler.onResolve({ filter }, ({ path, importer, namespace }) => {
      const isOurs = namespace === 'file' && !importer.includes('node_modules')
      return isOurs ? { path, namespace: 'deferred' } : undefined
    })
    bundler.onLoad({ filter, namespace: 'deferred' }, async ({ path }) => {
      const exported = Object.entries(await import(path))
      const names = exported
        .filter(([, value]) => typeof value === 'function')
        .map(([name]) => name)
      const wrappers = names.map(
        (name) => `export const ${name} = (...args) => load().${name}(...args)`,
      )
      const loader = `let loaded\nconst load = () => (loaded ??= require('${path}'))`
      return { contents: [loader, ...wrappers].join('\n') }
    })
  },
}

/** One other character in a pattern would make V8 keep the whole source at two bytes a letter. */
function makeAscii(file: string): void {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escaped))
}

const [dist = 'dist'] = process.argv.slice(2)
rmSync(dist, { recursive: true, force: true })
const inputs = new Set<string>()
for (const [name, entry] of PROGRAMS) {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: [entry],
    outfile: `${dist}/${name}.cjs`,
    format: 'cjs',
    // Less to read at each start. Names stay, and lines stay short, for the sake of stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    // Only users' hooks are real modules. Elsewhere `import()` becomes the cheaper `require`.
    supported: { 'dynamic-import': name === 'hook-process' },
    plugins: [splitLazyImports, deferSlowModules],
  })
  makeAscii(`${dist}/${name}.cjs`)
  for (const input of Object.keys(metafile?.inputs ?? {})) inputs.add(input)
}
chmodSync(`${dist}/belay.cjs`, 0o755)

await build({
  ...COMMON,
  entryPoints: ['src/index.ts', 'src/testing.ts'],
  outdir: dist,
  format: 'esm',
})
await build({
  ...COMMON,
  entryPoints: ['src/hosts/opencode/client/main.ts'],
  outfile: `${dist}/opencode-client.js`,
  format: 'esm',
})
await build({
  entryPoints: ['index.html', 'icon.svg', 'main.ts', 'style.css'].map(
    (name) => `src/ui/page/${name}`,
  ),
  outdir: `${dist}/page`,
  bundle: true,
  format: 'esm',
  target: 'es2023',
  loader: { '.html': 'copy', '.svg': 'copy' },
  logLevel: 'warning',
})
writeFileSync(`${dist}/THIRD-PARTY-NOTICES.txt`, noticesFor(inputs))
const declarations = ['-p', 'tsconfig.types.json', '--outDir', `${dist}/types`]
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...declarations], {
  stdio: 'inherit',
})
