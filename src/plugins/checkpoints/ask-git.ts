import { baseEnvironment } from '../../config/installation.ts'
import { runGit } from '../../system/git.ts'
import type { Tree } from './tree.ts'

const TIMEOUT_MS = 10_000

/** For questions that read no file of the work tree, and so run none of the repository's filters. */
export function askGit(tree: Tree, args: readonly string[], folder = tree.root): Promise<string> {
  return runGit(folder, args, { env: baseEnvironment(tree.context.home), timeoutMs: TIMEOUT_MS })
}
