import { spawnSync } from 'node:child_process'
import { UserError } from '../../../core/errors.ts'

const WITH_SCHEME = /^[a-z][a-z\d+.-]*:\/\/(?:.*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?([^?#]*)/
const SCP_LIKE = /^(?:.*@)?([^/:]{2,}):(.*)/

/** One name for every spelling of a git remote, without credentials, port or case. */
export function normaliseRemote(remote: string): string {
  const written = remote.trim().toLowerCase()
  const [, host = '', path = written] = written.match(WITH_SCHEME) ?? written.match(SCP_LIKE) ?? []
  const steps = path.split('/').filter(Boolean)
  return [host, ...steps].join('/').replace(/\/?\.git$/, '')
}

/** The name under which every clone knows this project: that of `origin`, or of its only remote. */
export function remoteOf(project: string): string {
  const names = git(project, 'remote').split('\n').filter(Boolean)
  const name = names.length === 1 ? names[0] : names.find((each) => each === 'origin')
  const url = name && git(project, 'remote', 'get-url', '--', name)
  if (url) return normaliseRemote(url)
  throw new UserError(
    'Clones are matched by their git remote, and this project has no `origin`. ' +
      'Add it with `git remote add origin URL`.',
  )
}

export function gitUser(project: string): string {
  return git(project, 'config', 'user.name')
}

function git(cwd: string, ...args: string[]): string {
  const { stdout, error } = spawnSync('git', args, { cwd, encoding: 'utf8' })
  if (error) throw new UserError(`git could not be run (${error.message}). Put it on the PATH.`)
  return stdout.trim()
}
