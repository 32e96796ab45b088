import { join, resolve } from 'node:path'
import { readText } from '../system/files.ts'
import { canonical } from '../system/project.ts'
import { watched } from '../system/watched.ts'

const WITH_SCHEME = /^[a-z][a-z\d+.-]*:\/\/(?:.*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?([^?#]*)/
const SCP_LIKE = /^(?:.*@)?([^/:]{2,}):(.*)/

const SECTION = /^\s*\[/
const REMOTE_SECTION = /^\s*\[remote\s+"(.*)"\]/i
const URL_SETTING = /^\s*url\s*=\s*(?:"(.*)"|([^#;]*))/i

/** One name for every spelling of a git remote, without credentials, port or case. */
export function normaliseRemote(remote: string): string {
  const written = remote.trim().toLowerCase()
  const [, host = '', path = written] = written.match(WITH_SCHEME) ?? written.match(SCP_LIKE) ?? []
  const steps = path.split('/').filter(Boolean)
  return [host, ...steps].join('/').replace(/\/?\.git$/, '')
}

/** The folder that a remote's URL names, if it is on this machine. */
export function localPathOf(url: string, checkout: string): string | undefined {
  const path = url.replace(/^file:\/\//, '')
  const isElsewhere = /^[^/\\]{2,}:/.test(path)
  return isElsewhere ? undefined : canonical(resolve(checkout, path))
}

/** The URL of `origin`, or else of the first remote. Read from the file, since every event asks. */
export function remoteUrlOf(gitDirectory: string): string | undefined {
  try {
    const urls = readRemotes(join(gitDirectory, 'config'))
    return urls.get('origin') ?? [...urls.values()][0]
  } catch {
    // Git could not work in this repository either.
    return undefined
  }
}

const readRemotes = watched((path): Map<string, string> => {
  const urls = new Map<string, string>()
  let remote: string | undefined
  for (const line of readText(path)?.split('\n') ?? []) {
    if (SECTION.test(line)) remote = line.match(REMOTE_SECTION)?.[1]
    const [, quoted, bare] = line.match(URL_SETTING) ?? []
    const url = (quoted ?? bare)?.trim().replace(/\\(.)/g, '$1')
    if (remote && url && !urls.has(remote)) urls.set(remote, url)
  }
  return urls
})
