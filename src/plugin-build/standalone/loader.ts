// A built plugin's hook script. It loads the runtime from cached bytecode.
import { join } from 'node:path'
import { runBundle } from '../../system/bytecode.ts'
import { currentHome } from '../../system/home.ts'
import type { Built } from './hook.ts'

/** It is written at the top of the script. */
declare const MANIFEST: Built['manifest']

start({ manifest: MANIFEST, load: () => require('./plugin.cjs').default })

function start(built: Built): void {
  const event = process.argv.slice(2).join('-').replace(/\W/g, '-')
  const folder = join(currentHome().builtPlugins, built.manifest.name, 'cache')

  function load(name: string): unknown {
    if (!name.startsWith('./')) return require(name)
    const path = join(__dirname, name)
    const cache = join(folder, `${event}-${name.slice(2)}.v8`)
    // The plugin's own code finds the same copy there.
    require.cache[path] ??= runBundle(path, { cache, makesFolder: true, require: load })
    return require.cache[path].exports
  }
  const runtime = load('./runtime.cjs') as typeof import('./runtime.ts')
  runtime.runHook(built)
}
