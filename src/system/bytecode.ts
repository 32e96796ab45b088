// Runs a bundle with the bytecode of an earlier run, because compiling it takes longer than
// answering an event.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { Script } from 'node:vm'

export interface BundleOptions {
  /** V8 compiles a function when it is first called, so each use needs a file of its own. */
  cache: string
  /** Without this, nothing is cached until the file's folder exists. */
  makesFolder?: boolean
  require(name: string): unknown
}

/** Runs a CommonJS file, and returns its module. The cache is written when the process ends. */
export function runBundle(path: string, options: BundleOptions): NodeJS.Module {
  const { ino, size, ctimeMs } = statSync(path)
  /** Bytecode fits only the source and the Node that made it. */
  const origin = Buffer.from(
    [ino, size, ctimeMs, process.execPath, process.version, process.arch].join(),
  )
  const cachedData = readCache(options.cache, origin)
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`
  const script = new Script(source, { filename: path, cachedData })
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', () => writeCache(options, origin, script.createCachedData()))
  }
  const module = { exports: {}, loaded: true }
  script.runInThisContext()(module, options.require, path, dirname(path))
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
    const copy = file.subarray(-bytecode.length)
    return middle.equals(origin) && bytecode.equals(copy) ? bytecode : undefined
  } catch {
    return undefined
  }
}

function writeCache({ cache, makesFolder }: BundleOptions, origin: Buffer, bytecode: Buffer): void {
  try {
    if (makesFolder) mkdirSync(dirname(cache), { recursive: true, mode: 0o700 })
    writeFileSync(cache, Buffer.concat([bytecode, origin, bytecode]), { mode: 0o600 })
  } catch {
    // With no folder, or on a read-only disk, the next run compiles again.
  }
}
