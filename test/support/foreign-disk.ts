// A stand-in for the disks of macOS and Windows, which find a name in any case, on a real folder.
import type * as ChildProcess from 'node:child_process'
import type * as Fs from 'node:fs'
import { createRequire, syncBuiltinESMExports } from 'node:module'
import type * as Path from 'node:path'
import { vi } from 'vitest'
import { MACOS, WINDOWS } from '../../src/system/path-rules.ts'

const require = createRequire(import.meta.url)
const fs: typeof Fs = require('node:fs')
const path: typeof Path = require('node:path')
const childProcess: typeof ChildProcess = require('node:child_process')
const { spawn } = childProcess

const READERS = 'existsSync lstatSync statSync readFileSync openSync createReadStream'.split(' ')

/** Modules that are imported after this see the platform, with `root` as `/` or as drive C. */
export function pretendToBe(platform: 'darwin' | 'win32', root: string): void {
  const isWindows = platform === 'win32'
  const rules = isWindows ? WINDOWS : MACOS

  function toReal(foreign: string): string {
    const names = rules.toPosix(foreign).split('/')
    const below = isWindows && names[1] === 'c' ? names.slice(2) : names
    return below.reduce((folder, name) => {
      const isFolder = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()
      const entries = isFolder ? fs.readdirSync(folder) : []
      return path.join(
        folder,
        entries.find((each) => rules.fold(each) === rules.fold(name)) ?? name,
      )
    }, root)
  }

  function realPath(foreign: string): string {
    const below = fs.realpathSync(toReal(foreign)).slice(root.length) || '/'
    return isWindows ? rules.toNative(`/c${below}`) : below
  }

  const translated =
    (read: (...args: unknown[]) => unknown) =>
    (foreign: string, ...rest: unknown[]) =>
      read(toReal(foreign), ...rest)

  vi.resetModules()
  vi.doMock('../../src/system/path-rules.ts', async (original) => ({
    ...(await original<object>()),
    THIS_PLATFORM: rules,
  }))
  vi.doMock('node:path', () => ({ ...(isWindows ? path.win32 : path.posix) }))
  vi.doMock('node:fs', () => ({
    ...fs,
    ...Object.fromEntries(READERS.map((name) => [name, translated(Reflect.get(fs, name))])),
    realpathSync: { native: realPath },
    promises: {
      readdir: async (folder: string, options: object) =>
        fs.promises.readdir(toReal(folder), options),
    },
  }))
  // The git runner imports this at each call, and a module mock misses imports that overlap.
  Object.assign(childProcess, {
    spawn: (program: string, [flag = '', folder = '', ...rest]: string[], options: object) =>
      spawn(program, [flag, toReal(folder), ...rest], options),
  })
  syncBuiltinESMExports()
}
