import { statSync } from 'node:fs'
import { basename, dirname, isAbsolute, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type * as Esbuild from 'esbuild'
import { messageOf } from '../../core/errors.ts'
import { loadEsbuild } from '../../system/dependencies.ts'
import { stampOf } from '../../system/files.ts'
import { builtFile } from '../../system/package.ts'

/** File times advance in ticks, so an edit this close to a build may have come after its read. */
const CLOCK_TICK_MS = 10

export type Stamps = Record<string, string>

export interface Bundle {
  /** Absent if it could not be bundled. */
  code?: string
  problem?: string
  /** Each file and folder that the result depends on, with the stamp that it had. */
  stamps: Stamps
}

/** Bundles each hook file with its imports, or says why it cannot. */
export async function bundleAll(
  paths: readonly string[],
  plugins: Esbuild.Plugin[],
  { hasSourceMap = false } = {},
): Promise<Bundle[]> {
  const esbuild = loadEsbuild()
  try {
    return await Promise.all(paths.map((path) => bundle(esbuild, path, plugins, hasSourceMap)))
  } finally {
    // Its service is a child process, and would stay for as long as the server does.
    await esbuild.stop()
  }
}

async function bundle(
  esbuild: typeof Esbuild,
  path: string,
  plugins: Esbuild.Plugin[],
  hasSourceMap: boolean,
): Promise<Bundle> {
  const started = Date.now()
  const folder = dirname(path)
  const url = JSON.stringify(pathToFileURL(path).href)
  // The loaded files are real paths, and would not show that a linked hook now points elsewhere.
  const visited: Visited = { files: [path], folders: [] }
  const stamp = (inputs: string[]): Stamps =>
    Object.fromEntries(
      inputs.map((input) => [input, wasEditedSince(input, started) ? 'edited' : stampOf(input)]),
    )
  try {
    const { outputFiles } = await esbuild.build({
      entryPoints: [path],
      absWorkingDir: folder,
      bundle: true,
      write: false,
      logLevel: 'silent',
      platform: 'node',
      format: 'esm',
      target: `node${process.versions.node}`,
      sourcemap: hasSourceMap && 'inline',
      sourceRoot: `${pathToFileURL(folder).href}/`,
      tsconfigRaw: {},
      plugins: [sharedEntry, noting(visited), ...plugins],
      define: { 'import.meta.url': url, 'import.meta.dirname': JSON.stringify(folder) },
      banner: { js: `const require = (await import('node:module')).createRequire(${url});` },
    })
    return { code: outputFiles[0]?.text ?? '', stamps: stamp(visited.files) }
  } catch (error) {
    return {
      problem: describeFailure(error),
      stamps: stamp([...visited.files, ...visited.folders]),
    }
  }
}

/** `belay-hooks` needs no installing, and is loaded once for all the hooks. */
const sharedEntry: Esbuild.Plugin = {
  name: 'shared-entry',
  setup(bundler) {
    bundler.onResolve({ filter: /^belay-hooks(\/testing)?$/ }, ({ path }) => {
      const entry = builtFile(path === 'belay-hooks' ? 'index.js' : 'testing.js')
      return { path: pathToFileURL(entry).href, external: true }
    })
  },
}

interface Visited {
  files: string[]
  /** Where an import that is missing would turn up. */
  folders: string[]
}

/** Notes what a build looks at, which esbuild tells only of one that succeeds. */
function noting({ files, folders }: Visited): Esbuild.Plugin {
  return {
    name: 'noting',
    setup(bundler) {
      bundler.onLoad({ filter: /./ }, ({ path }) => void files.push(path))
      bundler.onResolve({ filter: /./ }, ({ path, resolveDir }) => {
        const isPackage = !path.startsWith('.') && !isAbsolute(path)
        folders.push(dirname(resolve(resolveDir, isPackage ? 'node_modules' : '.', path)))
        return undefined
      })
    },
  }
}

function wasEditedSince(path: string, time: number): boolean {
  const changed = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0
  return changed > time - CLOCK_TICK_MS && changed < Date.now() + CLOCK_TICK_MS
}

export function describeFailure(error: unknown): string {
  const [first] = (error as Partial<Esbuild.BuildFailure>).errors ?? []
  if (!first?.location) return first?.text ?? messageOf(error)
  return `${basename(first.location.file)}, line ${first.location.line}: ${first.text}`
}
