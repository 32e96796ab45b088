import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CHECKOUT, copyCheckout, installInto, npm } from './npm.ts'

/** Makes the tarball that a release would be. Packing rebuilds dist/, so it is done in a copy. */
export async function packInto(folder: string, version?: string): Promise<string> {
  const source = await copyCheckout(join(folder, 'source'))
  symlinkSync(join(CHECKOUT, 'node_modules'), join(source, 'node_modules'))
  if (version) await npm(source, 'pkg', 'set', `version=${version}`)
  const tarball = await npm(source, 'pack', '--silent', '--pack-destination', folder)
  return join(folder, tarball.trim())
}

/** Installs the package as a user gets it. */
export default async function pack({ provide }) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-pack-')))
  const remove = () => rmSync(root, { recursive: true, force: true })
  try {
    const tarball = await packInto(root)
    provide('tarball', tarball)
    provide('dist', join(await installInto(join(root, 'user'), tarball), 'dist'))
  } catch (error) {
    remove()
    throw error
  }
  return remove
}
