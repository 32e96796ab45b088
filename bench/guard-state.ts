// Brings a checkout into the state that a recorded call met.
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { basename, join, relative, resolve } from 'node:path'
import { isWithin } from '../src/system/paths.ts'
import type { Sandbox } from '../test/support/sandbox.ts'

export interface State {
  /** Each is clean, modified, staged, untracked, ignored, conflict, deleted, renamed or outside. */
  files?: Record<string, string>
  text?: Record<string, string>
  envKeys?: string[]
  /** Each is only-here, pushed or squashed. */
  branches?: Record<string, string>
  ahead?: boolean
  stash?: boolean | 'applied'
  otherCheckouts?: string[]
}

export interface Scene {
  top: string
  branch: string
  state: State
}

const TRACKED = ['clean', 'modified', 'staged', 'conflict', 'deleted']

export function filesOf({ top, state }: Scene): [path: string, standing: string][] {
  return Object.entries(state.files ?? {}).map(([name, standing]) => [
    resolve(top, name.replaceAll('*', 'x')),
    standing,
  ])
}

export function checkoutsOf({ top, state }: Scene): string[] {
  return [top, ...(state.otherCheckouts ?? [])]
}

/** A recorded path may lie anywhere, and only those in the sandbox are made. */
export function put(box: Sandbox, path: string, text: string): void {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  if (isWithin(path, box.home) && !isFolder) box.write(path, text)
}

export function build(box: Sandbox, scene: Scene): void {
  const files = filesOf(scene)
  const isLock = (path: string): boolean => path.endsWith('/.git/index.lock')
  for (const [path] of files) if (!isLock(path)) put(box, path, textOf(path, scene))
  const innermostFirst = checkoutsOf(scene).sort((one, other) => other.length - one.length)
  for (const top of innermostFirst.filter((each) => isWithin(each, box.home))) {
    const own = files
      .filter(([path]) => innermostFirst.find((each) => isWithin(path, each)) === top)
      .filter(([path]) => path !== top && !path.includes('/.git/'))
    const having = (...standings: string[]): string[] =>
      own.filter(([, each]) => standings.includes(each)).map(([path]) => relative(top, path))
    buildCheckout(box, top === scene.top ? scene : { ...scene, top, state: {} }, having)
  }
  for (const [path] of files) if (isLock(path)) put(box, path, '')
}

export function textOf(path: string, { top, state }: Scene): string {
  const { text = {}, envKeys = ['DATABASE_PASSWORD', 'API_KEY', 'PORT'] } = state
  const setting = (key: string): string =>
    `${key}=${/KEY|SECRET|TOKEN|PASS/.test(key) ? 'made-up-0123456789-0123456789' : 1}\n`
  const isDotenv = /\.env|\.dev\.vars/.test(basename(path))
  return text[relative(top, path)] ?? (isDotenv ? envKeys.map(setting).join('') : `${path}\n`)
}

function buildCheckout(
  box: Sandbox,
  { top, branch, state }: Scene,
  having: (...standings: string[]) => string[],
): void {
  const git = (...args: string[]): string => box.git(top, '--literal-pathspecs', ...args)
  const markPushed = (name: string): string =>
    git('update-ref', `refs/remotes/origin/${name}`, 'HEAD')
  const commit = (text: string, names = ['README.md']): void => {
    for (const name of names) put(box, join(top, name), `${text}\n`)
    git('add', '--', ...names)
    git('commit', '--message', text)
  }

  mkdirSync(join(top, '.git/info'), { recursive: true })
  for (const name of having('ignored')) appendFileSync(join(top, '.git/info/exclude'), `/${name}\n`)
  for (const name of having('renamed')) renameSync(join(top, name), join(top, `${name}.old`))
  git('add', '--force', '--', ...having(...TRACKED), ...having('renamed').map((n) => `${n}.old`))
  git('commit', '--allow-empty', '--message=Earlier work')
  for (const name of ['main', branch]) markPushed(name)

  for (const [name, standing] of Object.entries(state.branches ?? {})) {
    git('checkout', '-B', name)
    commit(`Work on ${name}`, ['feature.txt'])
    if (standing === 'pushed') markPushed(name)
    git('checkout', branch)
    if (standing !== 'squashed') continue
    git('merge', '--squash', name)
    git('commit', '--message=Squashed')
    markPushed(branch)
  }
  if (state.ahead) commit('Not pushed')
  if (state.stash) {
    put(box, join(top, 'README.md'), 'Stashed\n')
    git('stash')
    if (state.stash === 'applied') git('stash', 'apply')
  }
  if (having('conflict').length > 0) {
    commit('Theirs', having('conflict'))
    git('branch', 'theirs')
    git('reset', '--hard', 'HEAD~')
    commit('Ours', having('conflict'))
    markPushed('ours')
    try {
      git('merge', 'theirs')
    } catch {
      // The conflict is what is wanted.
    }
  }

  for (const name of having('modified', 'staged')) put(box, join(top, name), 'Changed\n')
  for (const name of having('staged')) git('add', '--', name)
  for (const name of having('deleted')) git('rm', '--', name)
  for (const name of having('renamed')) git('mv', `${name}.old`, name)
}
