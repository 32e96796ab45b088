import { existsSync, realpathSync } from 'node:fs'
import { tmpdir, userInfo } from 'node:os'
import { basename, dirname, join, resolve, sep } from 'node:path'

/** Follows links as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path))
}

/** The file system is not isolated, so a client may only be pointed at throwaway folders. */
export function assertScratch(folder: string): void {
  const path = realPath(resolve(folder)) + sep
  const temp = realPath(tmpdir()) + sep
  const realHome = realPath(userInfo().homedir) + sep
  const isTemporary = path.startsWith(temp) && path !== temp
  const overlapsHome = realHome.startsWith(path) || path.startsWith(realHome)
  if (!isTemporary || overlapsHome) {
    throw new Error(`${folder} is not a scratch folder. Use one in ${temp}, outside the real home.`)
  }
}
