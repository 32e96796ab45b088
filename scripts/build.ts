// Bundles the package into dist/, or the folder named. No process loads two copies of a module.
import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { type BuildOptions, build, type Plugin } from 'esbuild'
import { Libraries } from './libraries.ts'
import { noticesFor } from './notices.ts'
import { standaloneBuild } from './standalone.ts'

const [dist = 'dist'] = process.argv.slice(2)
const libraries = new Libraries()
const inputs: string[] = []

const FOR_NODE: BuildOptions = {
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.sh': 'text', '.pl': 'text', '.ps1': 'text' },
}

/** Less to read at each start. Lines stay short, since Node prints the one that throws. */
const COMPACT: BuildOptions = { minify: true, lineLimit: 200 }

/** What answers events never loads the built-ins' commands, which are a fifth of its code. */
const withoutCommands: Plugin = {
  name: 'without-commands',
  setup: (bundler) => bundler.onResolve({ filter: /^\.\/commands\// }, () => ({ external: true })),
}

async function bundle(options: BuildOptions): Promise<void> {
  const common = { bundle: true, legalComments: 'none', logLevel: 'warning' } as const
  const { metafile } = await build({ ...common, ...options, metafile: true })
  inputs.push(...Object.keys(metafile.inputs))
}

/** esbuild leaves patterns as they are, and one wide character doubles the time to read the file. */
function escapeToAscii(file: string): void {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escaped))
}

rmSync(dist, { recursive: true, force: true })

// Each process or thread that runs only Belay's code is one CommonJS file, which starts fastest.
const PROCESS: BuildOptions = {
  ...FOR_NODE,
  ...COMPACT,
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  // A script that is loaded from bytecode can `require`, but cannot `import()`.
  supported: { 'dynamic-import': false },
}
await bundle({
  ...PROCESS,
  entryPoints: {
    belay: 'src/cli/belay.ts',
    main: 'src/cli/main.ts',
    'plugin-set-up': 'src/launcher/plugin/set-up.ts',
    'no-tools': 'src/launcher/plugin/no-tools.ts',
  },
  plugins: [libraries.plugin],
})
await bundle({
  ...PROCESS,
  entryPoints: {
    'one-shot': 'src/runtime/one-shot.ts',
    server: 'src/runtime/server/main.ts',
    worker: 'src/runtime/server/worker.ts',
  },
  plugins: [libraries.plugin, withoutCommands],
})
escapeToAscii(`${dist}/one-shot.cjs`)
await bundle({ ...PROCESS, entryPoints: { translate: 'src/shell/translate/index.ts' } })
await bundle({ ...PROCESS, ...standaloneBuild(`${dist}/standalone`) })
escapeToAscii(`${dist}/standalone/runtime.cjs`)
chmodSync(`${dist}/belay.cjs`, 0o755)

// Users' code imports the public entry beside either of the other two, so all three share chunks.
await bundle({
  ...FOR_NODE,
  ...COMPACT,
  entryPoints: {
    index: 'src/index.ts',
    testing: 'src/testing.ts',
    'hook-process': 'src/runtime/hook-process/child.ts',
  },
  outdir: dist,
  format: 'esm',
  splitting: true,
  chunkNames: 'chunk-[hash]',
  define: { __dirname: 'import.meta.dirname', __filename: 'import.meta.filename' },
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  plugins: [libraries.plugin],
})

for (const library of libraries.builds(dist)) await bundle({ ...FOR_NODE, ...COMPACT, ...library })

// What runs inside a host: the client that `belay init` installs, and the one in a built plugin.
await bundle({
  ...FOR_NODE,
  entryPoints: ['opencode', 'pi', 'cline'].flatMap((id) => [
    { in: `src/hosts/${id}/client/main.ts`, out: `${id}-client` },
    { in: `src/hosts/${id}/client/packaged.ts`, out: `${id}-packaged` },
  ]),
  outdir: dist,
  format: 'esm',
})

await bundle({
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'].map(
    (name) => `src/ui/page/${name}`,
  ),
  outdir: `${dist}/page`,
  format: 'esm',
  target: 'es2023',
  ...COMPACT,
  tsconfig: 'tsconfig.page.json',
  define: { 'process.env.NODE_ENV': '"production"' },
  loader: { '.html': 'copy', '.svg': 'copy' },
})

writeFileSync(`${dist}/THIRD-PARTY-NOTICES.txt`, noticesFor(inputs))
const declarations = ['-p', 'tsconfig.types.json', '--outDir', `${dist}/types`]
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...declarations], {
  stdio: 'inherit',
})
