import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { compileFunction } from 'node:vm'
import type * as Esbuild from 'esbuild'
import { messageOf, UserError } from '../core/errors.ts'
import { fields } from '../core/json.ts'
import { assertPlugin } from '../core/manifest.ts'
import type { Plugin } from '../core/plugin.ts'
import { describeFailure } from '../runtime/hook-files/bundle.ts'
import { loadEsbuild } from '../system/dependencies.ts'
import { builtFile } from '../system/package.ts'

/** The plugin's file with all that it imports, left readable for whoever reviews it. */
export async function compile(file: string): Promise<{ code: string; plugin: Plugin }> {
  const code = await bundle(file)
  try {
    const plugin = evaluate(code)
    assertPlugin(plugin)
    return { code, plugin }
  } catch (error) {
    throw new UserError(`${file} cannot be built: ${messageOf(error)}`)
  }
}

const carriedRuntime: Esbuild.Plugin = {
  name: 'carried-runtime',
  setup(bundler) {
    bundler.onResolve({ filter: /^belay-hooks$/ }, () => ({
      path: './runtime.cjs',
      external: true,
    }))
  },
}

async function bundle(file: string): Promise<string> {
  const esbuild = loadEsbuild()
  try {
    const { outputFiles } = await esbuild.build({
      entryPoints: [file],
      // Comments name each source from here, so the bytes do not depend on where it is.
      absWorkingDir: dirname(file),
      bundle: true,
      write: false,
      logLevel: 'silent',
      // Files beside the source are not carried, so a path to them would be wrong.
      logOverride: { 'empty-import-meta': 'error' },
      platform: 'node',
      format: 'cjs',
      target: 'node20',
      tsconfigRaw: {},
      plugins: [carriedRuntime],
    })
    return outputFiles[0]?.text ?? ''
  } catch (error) {
    throw new UserError(`${file} cannot be built: ${describeFailure(error)}`)
  } finally {
    await esbuild.stop()
  }
}

/** Runs the file's top level as it will run once installed. */
function evaluate(code: string): unknown {
  const path = builtFile('standalone/plugin.cjs')
  const module = { exports: {} }
  const run = compileFunction(code, ['module', 'exports', 'require', '__filename', '__dirname'])
  run(module, module.exports, createRequire(path), path, dirname(path))
  return fields(module.exports).default
}
