import { messageOf, UserError } from '../../../core/errors.ts'
import { normaliseRemote } from '../../../projects/remote.ts'
import { GitError, runGit } from '../../../system/git.ts'

/** The name under which every clone knows this project: that of `origin`, or of its only remote. */
export async function remoteOf(project: string): Promise<string> {
  const names = (await git(project, 'remote')).split('\n').filter(Boolean)
  const name = names.length === 1 ? names[0] : names.find((each) => each === 'origin')
  const url = name && (await git(project, 'remote', 'get-url', '--', name))
  if (url) return normaliseRemote(url)
  throw new UserError(
    'Clones are matched by their git remote, and this project has no `origin`. ' +
      'Add it with `git remote add origin URL`.',
  )
}

export function gitUser(project: string): Promise<string> {
  return git(project, 'config', 'user.name')
}

/** Empty when git says no, as it does for a setting that is not there. */
async function git(folder: string, ...args: string[]): Promise<string> {
  try {
    return (await runGit(folder, args, { env: process.env })).trim()
  } catch (error) {
    if (error instanceof GitError && error.exitCode !== undefined) return ''
    throw new UserError(`git could not be run (${messageOf(error)}). Put it on the PATH.`)
  }
}
