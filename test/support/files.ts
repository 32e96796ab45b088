import {
  cpSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { inject, onTestFinished } from 'vitest'

export function pathsUnder(folder) {
  return readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
}

/** Every file under a folder, with its bytes. */
export function snapshot(folder) {
  const files = pathsUnder(folder).filter((path) => lstatSync(path).isFile())
  return Object.fromEntries(files.map((path) => [path, readFileSync(path, 'latin1')]))
}

/** An installation that a test may upgrade, break or delete. */
export function copyOfBuild(name = 'dist') {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'belay-build-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'))
  cpSync(inject('dist'), join(folder, name), { recursive: true })
  return join(folder, name)
}
