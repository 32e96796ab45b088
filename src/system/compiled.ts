import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'
import { stampOf, writeAtomically } from './files.ts'
import { currentHome } from './home.ts'
import { builtFile } from './package.ts'

/**
 * Loads a bundle with the bytecode of an earlier run, which saves a quarter of a short run.
 * V8 compiles a function when it is first called, so each `purpose` has a cache of its own.
 */
export function loadCompiled<Exports>(bundle: string, purpose: string): Exports {
  const path = builtFile(bundle)
  const cache = join(currentHome().cache, `${bundle}.${purpose.replace(/\W/g, '').slice(0, 40)}.v8`)
  // V8 checks only the length of the source, so the cache starts with the stamp of the file.
  const stamp = Buffer.from(`${stampOf(path)}\n`)
  const cachedData = readCache(cache, stamp)
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(path).toString('latin1')}\n})`
  const script = new Script(source, { filename: path, cachedData })
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', () => writeCache(cache, Buffer.concat([stamp, script.createCachedData()])))
  }
  const loaded = { exports: {} as Exports }
  script.runInThisContext()(loaded, createRequire(path), path, dirname(path))
  return loaded.exports
}

function readCache(path: string, stamp: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(path)
    return bytes.subarray(0, stamp.length).equals(stamp) ? bytes.subarray(stamp.length) : undefined
  } catch {
    return undefined
  }
}

function writeCache(path: string, bytes: Buffer): void {
  try {
    if (existsSync(dirname(path))) writeAtomically(path, bytes)
  } catch {
    // The next run compiles again.
  }
}
