import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CHECKOUT, copyCheckout, installInto, npm } from './npm.ts'

/** Installs the package as a user gets it. Packing rebuilds dist/, so it is done in a copy. */
export default async function pack({ provide }) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-pack-')))
  const remove = () => rmSync(root, { recursive: true, force: true })
  try {
    const source = await copyCheckout(join(root, 'source'))
    symlinkSync(join(CHECKOUT, 'node_modules'), join(source, 'node_modules'))
    const tarball = await npm(source, 'pack', '--silent', '--pack-destination', root)
    const installed = await installInto(join(root, 'user'), join(root, tarball.trim()))
    provide('dist', join(installed, 'dist'))
  } catch (error) {
    remove()
    throw error
  }
  return remove
}
