import { closeSync, existsSync, openSync, readdirSync, readSync } from 'node:fs'
import { join } from 'node:path'

/** The first version that tells a hook which folder a command runs in. */
const MINIMUM = '0.166.0'
const HEAD_BYTES = 16 * 1024

/** Belay never runs a host to ask its version, so this goes by the latest session's transcript. */
export function findOutdatedVersion(configDirectory: string): string[] {
  const version = latestSessionVersion(join(configDirectory, 'sessions'))
  // A build from source calls itself 0.0.0.
  if (!version || version === '0.0.0') return []
  if (version.localeCompare(MINIMUM, 'en', { numeric: true }) >= 0) return []
  return [
    `Its latest session ran in Codex ${version}, which does not tell the guard where a command runs. ` +
      `Upgrade to ${MINIMUM} or later, and start a new session.`,
  ]
}

function latestSessionVersion(folder: string): string | undefined {
  if (!existsSync(folder)) return undefined
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  // A transcript's path begins with its date and time.
  const latest = paths
    .filter((path) => path.endsWith('.jsonl'))
    .sort()
    .at(-1)
  return latest && /"cli_version":"(\d+\.\d+\.\d+)/.exec(readHead(join(folder, latest)))?.[1]
}

function readHead(path: string): string {
  const descriptor = openSync(path, 'r')
  try {
    const head = Buffer.alloc(HEAD_BYTES)
    return head.toString('utf8', 0, readSync(descriptor, head))
  } finally {
    closeSync(descriptor)
  }
}
