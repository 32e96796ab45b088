import { statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type * as Esbuild from 'esbuild'
import { messageOf } from '../../core/errors.ts'
import { stampOf } from '../../system/files.ts'
import { builtFile } from '../../system/package.ts'

/** File times advance in ticks, so an edit this close to a build may have come after its read. */
const CLOCK_TICK_MS = 10

export interface Bundle {
  code: string
  /** Every file that went into it, with the stamp that it had. */
  stamps: Record<string, string>
}

/** Bundles each hook file with its imports, or says why it cannot. */
export async function bundleAll(
  paths: readonly string[],
  plugins: Esbuild.Plugin[],
): Promise<(Bundle | Error)[]> {
  const esbuild: typeof Esbuild = createRequire(__filename)('esbuild')
  try {
    return await Promise.all(paths.map((path) => bundle(esbuild, path, plugins).catch(explain)))
  } finally {
    // Its service is a child process, and would stay for as long as the server does.
    await esbuild.stop()
  }
}

async function bundle(
  esbuild: typeof Esbuild,
  path: string,
  plugins: Esbuild.Plugin[],
): Promise<Bundle> {
  const started = Date.now()
  const folder = dirname(path)
  const url = JSON.stringify(pathToFileURL(path).href)
  const publicEntry = pathToFileURL(builtFile('index.js')).href
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: [path],
    absWorkingDir: folder,
    bundle: true,
    write: false,
    metafile: true,
    logLevel: 'silent',
    platform: 'node',
    format: 'esm',
    target: `node${process.versions.node}`,
    tsconfigRaw: {},
    plugins,
    alias: { 'belay-hooks': publicEntry },
    external: [publicEntry],
    define: { 'import.meta.url': url, 'import.meta.dirname': JSON.stringify(folder) },
    banner: { js: `const require = (await import('node:module')).createRequire(${url});` },
  })
  // The inputs are real paths, and would not show that a linked hook now points elsewhere.
  const stamps = [path, ...Object.keys(metafile.inputs)]
    .map((input) => resolve(folder, input))
    .map((input) => [input, wasEditedSince(input, started) ? 'edited' : stampOf(input)])
  return { code: outputFiles[0]?.text ?? '', stamps: Object.fromEntries(stamps) }
}

function wasEditedSince(path: string, time: number): boolean {
  const changed = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0
  return changed > time - CLOCK_TICK_MS && changed < Date.now() + CLOCK_TICK_MS
}

function explain(error: unknown): Error {
  const [first] = (error as Partial<Esbuild.BuildFailure>).errors ?? []
  if (!first?.location) return new Error(first?.text ?? messageOf(error))
  return new Error(`${basename(first.location.file)}, line ${first.location.line}: ${first.text}`)
}
