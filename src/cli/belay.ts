#!/usr/bin/env node
// The `belay` command. It runs a bundle with the bytecode of an earlier run, because compiling it
// takes longer than answering an event. It imports none of Belay, which would then be loaded twice.
import { createHash } from 'node:crypto'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { Script } from 'node:vm'

const CHECKSUM_BYTES = 32

const [command, host = '-', event = '-'] = process.argv.slice(2)
const isEvent = command === 'hook' && !host.startsWith('-') && !event.startsWith('-')
const bundle = join(__dirname, isEvent ? 'one-shot.cjs' : 'main.cjs')
const { ino, size, ctimeMs } = statSync(bundle)
/** Bytecode fits only the source and the Node that made it. */
const origin = [ino, size, ctimeMs, process.execPath, process.version, process.arch].join()

/** V8 compiles a function when it is first called, so each event has a cache of its own. */
function cachePath(): string {
  const home = process.env.BELAY_HOME || join(homedir(), '.belay')
  const name = isEvent ? `hook-${event.replace(/\W/g, '')}` : 'cli'
  return join(home, 'cache', `${name}.v8`)
}

function checksum(bytecode: Buffer): Buffer {
  return createHash('sha256').update(origin).update(bytecode).digest()
}

/** V8 would run damaged bytecode without looking, so a file that fails its checksum is ignored. */
function readCache(path: string): Buffer | undefined {
  try {
    const file = readFileSync(path)
    const bytecode = file.subarray(CHECKSUM_BYTES)
    return checksum(bytecode).equals(file.subarray(0, CHECKSUM_BYTES)) ? bytecode : undefined
  } catch {
    return undefined
  }
}

function writeCache(path: string, bytecode: Buffer): void {
  try {
    writeFileSync(path, Buffer.concat([checksum(bytecode), bytecode]), { mode: 0o600 })
  } catch {
    // Before `belay init`, or on a read-only disk, the next run compiles again.
  }
}

const cache = cachePath()
const cachedData = readCache(cache)
const source = `(function (require, __filename, __dirname) {${readFileSync(bundle, 'utf8')}\n})`
const script = new Script(source, { filename: bundle, cachedData })
if (!cachedData || script.cachedDataRejected) {
  process.once('exit', () => writeCache(cache, script.createCachedData()))
}
script.runInThisContext()(require, bundle, __dirname)
