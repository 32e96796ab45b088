import { readlinkSync, statSync } from 'node:fs'

/**
 * Equal for two processes only if each path means the same file to both, which it does not across
 * a container, a sandbox or a chroot. `relay.pl` works out the same text.
 */
export function fileSystemId(): string {
  const root = statSync('/', { bigint: true })
  return `${root.dev} ${root.ino} ${mountNamespace()}`
}

function mountNamespace(): string {
  try {
    return readlinkSync('/proc/self/ns/mnt')
  } catch {
    // Only Linux has them.
    return ''
  }
}
