import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { messageOf, UserError } from '../core/errors.ts'
import { didYouMean } from '../core/suggest.ts'
import { redact } from '../store/redact.ts'
import { readText, writeAtomically } from '../system/files.ts'
import { runGit } from '../system/git.ts'
import type { Home } from '../system/home.ts'
import { setAllowance } from '../trust/allowances.ts'
import { snapshotOf, writeTree } from '../trust/snapshots.ts'
import { readTree, type Tree } from '../trust/tree.ts'
import { allowedOverlays, installedAt, overlayAllowanceKey, stateAt } from './allowed.ts'
import { installedNames } from './installed.ts'
import { readDocument } from './spec/document.ts'
import { type Manifest, validate } from './spec/manifest.ts'
import { unmetNeeds } from './spec/order.ts'
import { identityOf } from './spec/vocabulary.ts'

const GIT_URL = /^([a-z][\w+]*:\/\/|[\w.-]+@[\w.-]+:)/
const EDITABLE = 0o600

export interface Overlay {
  identity: string
  tree: Tree
  manifest: Manifest
}

const sourceFile = (home: Home, identity: string): string =>
  join(home.overlays, '.sources', identity)

export function sourceOf(home: Home, identity: string): string | undefined {
  return readText(sourceFile(home, identity))?.trim()
}

export function requireInstalled(home: Home, name: string): string {
  const names = [
    ...new Set([...installedNames(home), ...allowedOverlays(home).map((each) => each.identity)]),
  ]
  const identity = identityOf(name)
  if (identity && names.includes(identity)) return identity
  throw new UserError(
    `No overlay is named '${name}'. \`belay overlay list\` shows them.${didYouMean(name, names)}`,
  )
}

export function readInstalled(home: Home, identity: string): Overlay {
  return overlayOf(identity, readTree(installedAt(home, identity)))
}

function overlayOf(identity: string, tree: Tree): Overlay {
  const { manifest, issues } = validate(readDocument(tree.contents), [...tree.hashes.keys()])
  if (issues.length === 0) return { identity, tree, manifest }
  const lines = issues.map(
    ({ at, problem, class: kind }) => `  ${at} ${problem}${kind ? ` (${kind})` : ''}`,
  )
  throw new UserError([`The manifest of ${identity} needs correcting:`, ...lines].join('\n'))
}

/** Copies an overlay in from a folder or a git URL. Nothing of it runs, and nothing is allowed. */
export async function add(home: Home, given: string, name?: string): Promise<Overlay> {
  const isUrl = GIT_URL.test(given)
  if (!isUrl && !statSync(given, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${given} is neither a folder nor a git URL.`)
  }
  const source = isUrl ? given : realpathSync(given)
  const wanted = name ?? basename(source.replace(/#.*/, '')).replace(/\.git$/, '')
  const identity = identityOf(wanted)
  if (!identity) {
    throw new UserError(
      `'${wanted}' cannot be an overlay's name. Give one of letters, digits and dashes with --name.`,
    )
  }
  if (existsSync(installedAt(home, identity))) {
    throw new UserError(
      `${identity} is installed already. Update it with \`belay overlay sync\`, or choose another --name.`,
    )
  }
  const overlay = await fetch(home, identity, source)
  rmSync(stateAt(home, identity), { recursive: true, force: true })
  writeAtomically(sourceFile(home, identity), `${source}\n`)
  writeTree(installedAt(home, identity), overlay.tree, EDITABLE)
  return overlay
}

/** Takes the source's present state. What was there before is kept for a week, and its place returned. */
export async function sync(
  home: Home,
  identity: string,
): Promise<{ overlay: Overlay; before?: string }> {
  const source = sourceOf(home, identity)
  if (!source) {
    throw new UserError(`${identity} has no recorded source. Remove it and add it again.`)
  }
  const overlay = await fetch(home, identity, source)
  const folder = installedAt(home, identity)
  const old = existsSync(folder) ? readTree(folder) : undefined
  if (old?.digest === overlay.tree.digest) return { overlay }
  const before = old && snapshotOf(home, old.digest)
  if (old && before && !existsSync(before)) writeTree(before, old)
  writeTree(folder, overlay.tree, EDITABLE)
  return { overlay, before: before ?? '' }
}

export function remove(home: Home, identity: string): void {
  setAllowance(home, overlayAllowanceKey(identity), undefined)
  for (const path of [
    installedAt(home, identity),
    stateAt(home, identity),
    sourceFile(home, identity),
  ]) {
    rmSync(path, { recursive: true, force: true })
  }
}

/** The installed overlays whose manifests can be read. */
export function readAllInstalled(home: Home): Overlay[] {
  return installedNames(home).flatMap((identity) => {
    try {
      return readInstalled(home, identity)
    } catch {
      return []
    }
  })
}

async function fetch(home: Home, identity: string, source: string): Promise<Overlay> {
  const tree = GIT_URL.test(source) ? await cloneTree(source) : readTree(source)
  const overlay = overlayOf(identity, tree)
  const { cycle } = unmetNeeds(overlay, readAllInstalled(home))
  if (cycle) {
    throw new UserError(
      `These overlays require each other (cycle): ${cycle.join(' -> ')}. Break the circle.`,
    )
  }
  return overlay
}

/** The files as they were committed: no line-end conversion or filter may change their digest. */
async function cloneTree(source: string): Promise<Tree> {
  const [url = '', ref] = source.replace(/^git\+/, '').split('#')
  const folder = mkdtempSync(join(tmpdir(), 'belay-overlay-'))
  const options = { env: process.env, network: true, timeoutMs: 0 }
  const git = (...args: string[]): Promise<string> =>
    runGit(folder, ['-c', 'core.symlinks=true', ...args], options)
  try {
    await git('init', '--quiet', '--template=')
    writeAtomically(
      join(folder, '.git', 'info', 'attributes'),
      '* -text -filter -ident -working-tree-encoding\n',
    )
    await git('fetch', '--quiet', '--depth=1', '--', url, ref ?? 'HEAD')
    await git('checkout', '--quiet', 'FETCH_HEAD')
    if (/^160000 /m.test(await git('ls-files', '--stage'))) {
      throw new UserError('It has a submodule. An overlay must hold its own files.')
    }
    return readTree(folder)
  } catch (error) {
    if (error instanceof UserError) throw error
    throw new UserError(
      redact(`git could not fetch ${url} (${messageOf(error)}). Check the URL and your access.`),
    )
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
