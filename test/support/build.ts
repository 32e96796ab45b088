import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'

/** Each run gets a build of its own: a server leaves when the build under it changes. */
export default function build({ provide }) {
  mkdirSync('.cache', { recursive: true })
  const dist = resolve(mkdtempSync('.cache/build-'))
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', dist], {
    stdio: 'inherit',
  })
  provide('dist', dist)
  return () => rmSync(dist, { recursive: true, force: true })
}
