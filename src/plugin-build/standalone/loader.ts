// A built plugin's hook script. It loads the runtime with the bytecode of an earlier run, since
// compiling it takes half as long as Node takes to start.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'
import { currentHome } from '../../system/home.ts'
import type { Built } from './hook.ts'

/** It is written at the top of the script. */
declare const MANIFEST: Built['manifest']

start({ manifest: MANIFEST, load: () => require('./plugin.cjs').default })

function start(built: Built): void {
  // V8 compiles a function when it is first called, so each event has a cache of its own.
  const event = process.argv.slice(2).join('-').replace(/\W/g, '-')
  const folder = join(currentHome().root, 'plugins', built.manifest.name, 'cache')

  function load(name: string): unknown {
    if (!name.startsWith('./')) return require(name)
    const path = join(__dirname, name)
    // The plugin's own code finds the same copy there.
    require.cache[path] ??= run(path, join(folder, `${event}-${name.slice(2)}.v8`), load)
    return require.cache[path].exports
  }
  const runtime = load('./runtime.cjs') as typeof import('./runtime.ts')
  runtime.runHook(built)
}

function run(path: string, cache: string, load: (name: string) => unknown): NodeJS.Module {
  const { ino, size, ctimeMs } = statSync(path)
  /** Bytecode fits only the source and the Node that made it. */
  const origin = Buffer.from([ino, size, ctimeMs, process.execPath, process.version, ''].join())
  const cachedData = readCache(cache, origin)
  const source = `(function (module, require) {${readFileSync(path, 'utf8')}\n})`
  const script = new Script(source, { filename: path, cachedData })
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', () => writeCache(cache, origin, script.createCachedData()))
  }
  const module = { exports: {}, loaded: true }
  script.runInThisContext()(module, load)
  return module as NodeJS.Module
}

/**
 * V8 would run damaged bytecode without looking. The file holds it twice, with its origin between,
 * since comparing two copies is quicker than loading a hash.
 */
function readCache(path: string, origin: Buffer): Buffer | undefined {
  try {
    const file = readFileSync(path)
    const bytecode = file.subarray(0, (file.length - origin.length) / 2)
    const middle = file.subarray(bytecode.length, -bytecode.length)
    return middle.equals(origin) && bytecode.equals(file.subarray(-bytecode.length))
      ? bytecode
      : undefined
  } catch {
    return undefined
  }
}

function writeCache(path: string, origin: Buffer, bytecode: Buffer): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(path, Buffer.concat([bytecode, origin, bytecode]), { mode: 0o600 })
  } catch {
    // On a read-only disk, the next run compiles again.
  }
}
