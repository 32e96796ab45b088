import { join } from 'node:path'
import type { Sandbox } from './sandbox.ts'

/** Allows the project's hooks, or the named overlay, as a set-up script would. */
export async function allow(box: Sandbox, ...name: string[]): Promise<string> {
  const { digest } = JSON.parse((await box.belay(['allow', ...name, '--json'])).stdout)
  const { exitCode, stderr } = await box.belay([
    'allow',
    ...name,
    '--digest',
    digest,
    '--no-prompt',
  ])
  if (exitCode !== 0) throw new Error(stderr)
  return digest
}

/** Writes an overlay's files outside the project, and adds it. */
export async function addOverlay(
  box: Sandbox,
  name: string,
  files: Record<string, string>,
): Promise<void> {
  for (const [path, text] of Object.entries(files)) box.write(join('sources', name, path), text)
  const { exitCode, stderr } = await box.belay(['overlay', 'add', join(box.home, 'sources', name)])
  if (exitCode !== 0) throw new Error(stderr)
}
