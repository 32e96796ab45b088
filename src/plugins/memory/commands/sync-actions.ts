import { constants, setPriority, userInfo } from 'node:os'
import { text } from 'node:stream/consumers'
import { isOff } from '../../../config/switches.ts'
import { messageOf, UserError } from '../../../core/errors.ts'
import { clip, count, oneLine } from '../../../core/text.ts'
import { openRegistry } from '../../../projects/index.ts'
import { finishJoins } from '../../../projects/join.ts'
import { describeProject } from '../../../projects/list.ts'
import { switchedOff } from '../../../projects/switches.ts'
import { log } from '../../../store/log.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { currentPlace } from '../../../terminal/command.ts'
import type { ListOptions } from '../../../terminal/limit.ts'
import { ago, columns, paint, print, printJson, warn } from '../../../terminal/output.ts'
import { withProgress } from '../../../terminal/progress.ts'
import { currentProjectId } from '../../../terminal/project.ts'
import { memoryJoiner } from '../join.ts'
import { Address } from '../sync/address.ts'
import { Clone, NOT_SHARED } from '../sync/clone.ts'
import { ignoredParameters } from '../sync/connect.ts'
import { sync } from '../sync/exchange.ts'
import { gitUser, remoteOf } from '../sync/remote.ts'
import { Team } from '../sync/team.ts'
import { teamEntries } from '../sync/team-audit.ts'
import { inTurn } from '../sync/turn.ts'
import { readUrls, setUrl } from '../sync/urls.ts'
import { printAsJson } from './print.ts'

interface SetupOptions {
  turns?: boolean
  audit?: boolean
  author?: string
}

const home = currentHome()

export async function setup(url: string, options: SetupOptions): Promise<void> {
  const project = await openCurrentProject()
  const { worktree } = currentPlace()
  const written = url === '-' ? await text(process.stdin) : url
  const address = new Address(written.trim()).resolved()
  const ignored = ignoredParameters(address).map(oneLine).join(', ')
  if (ignored) warn(`These parameters of the URL have no effect: ${ignored}.`)
  const remote = await remoteOf(worktree)
  const author = oneLine(options.author ?? '') || (await gitUser(worktree)) || userInfo().username
  const sharing = { remote, author, turns: options.turns ? 1 : 0, audit: options.audit ? 1 : 0 }
  await Team.visit(address, remote, (team) => team.enrol())
  await inTurn(home, () =>
    withClone(project, (clone) => {
      clone.share(sharing)
      setUrl(home, project, address.reveal())
    }),
  )
  print(
    `This project now shares its ${sharedKinds(sharing)} through ${address}.`,
    `It is known there as ${paint('bold', remote)}, and you as ${paint('bold', author)}.`,
    'Run `belay sync` for the first sync, or leave it to the background.',
  )
}

export async function now(): Promise<void> {
  const project = await openCurrentProject()
  const address = addressOf(project)
  const { sent, received, refused } = await withProgress((show) => {
    show('Waiting for another sync')
    return inTurn(home, () => withClone(project, (clone) => sync(clone, address, show)))
  })
  if (sent + received === 0) print('Already up to date.')
  else print(`Sent ${count(sent, 'change')} and received ${count(received, 'change')}.`)
  if (refused > 0) warn(`Skipped ${count(refused, 'malformed or oversized record')}.`)
}

export async function background(): Promise<void> {
  setPriority(constants.priority.PRIORITY_LOW)
  const report = (error: unknown): void => log(home, { kind: 'failure', text: messageOf(error) })
  const syncOne = async (storedId: string): Promise<void> => {
    const project = await openProject(storedId)
    if (isMemoryOff(project)) return
    await inTurn(home, () =>
      withClone(project, (clone) => sync(clone, addressOf(project), () => undefined)),
    )
  }
  try {
    for (const storedId of readUrls(home).keys()) await syncOne(storedId).catch(report)
  } catch (error) {
    report(error)
  }
}

/** By its own switch or the machine's, or by that of a project around each of its folders. */
function isMemoryOff(projectId: string): boolean {
  const isOffAt = (worktree?: string): boolean =>
    isOff(switchedOff(home, { projectId, worktree }), 'memory')
  const { folders } = describeProject(home, projectId)
  return folders.length > 0 ? folders.every(isOffAt) : isOffAt()
}

export async function status({ json }: { json?: boolean }): Promise<void> {
  const project = await openCurrentProject()
  if (!readUrls(home).has(project)) return json ? printJson({ shared: false }) : print(NOT_SHARED)
  const database = String(addressOf(project))
  await withClone(project, (clone) => {
    const link = clone.link()
    const { remote, author, refused, failure, synced_at: syncedAt } = link
    const counts = { waiting: clone.waiting(), conflicts: clone.conflicts().length, refused }
    if (json) {
      const choices = { turns: link.turns === 1, audit: link.audit === 1 }
      const where = { shared: true, database, remote, author }
      return printJson({ ...where, ...choices, ...counts, syncedAt, failure })
    }
    const rows = [
      ['Database', database],
      ['Project', oneLine(remote)],
      ['Author', oneLine(author)],
      ['Shares', sharedKinds(link)],
      ['Last sync', syncedAt ? ago(syncedAt) : 'never'],
      ['To send', link.epoch ? count(counts.waiting, 'change') : 'everything'],
    ]
    if (counts.conflicts) rows.push(['Conflicts', `${counts.conflicts}: see belay sync conflicts`])
    if (refused) rows.push(['Skipped', count(refused, 'malformed or oversized record')])
    if (failure) rows.push(['Failed', paint('red', failure)])
    print(...columns(rows))
  })
}

export async function conflicts({ json, limit }: ListOptions): Promise<void> {
  const all = await withClone(await openCurrentProject(), (clone) => clone.conflicts())
  const memories = all.slice(0, limit)
  if (json) return printAsJson(memories)
  if (memories.length === 0) return print('No edits have conflicted.')
  const rows = memories.map(({ id, text, severity, when }) => {
    const lesson = [severity, when && `before ${when}`].filter(Boolean).join(', ')
    return [paint('cyan', oneLine(id)), clip(oneLine(text), 100), clip(oneLine(lesson), 60)]
  })
  print(...columns(rows), '', 'Read one with `belay memory show ID`, and forget it when done.')
}

export async function teamLog({ json, limit }: ListOptions): Promise<void> {
  const entries = await withClone(await openCurrentProject(), (clone) => teamEntries(clone, limit))
  if (json) return printJson(entries)
  if (entries.length === 0) return print('Nobody shares audit entries here. See `--audit`.')
  const rows = entries.map(({ at, author, host, type, command, paths, reason, tool }) => {
    const subject = command ?? paths?.join(' ') ?? reason ?? tool ?? ''
    return [ago(at), author, host, type, subject].map((cell) => clip(oneLine(cell), 100))
  })
  print(...columns(rows))
}

export async function stop(): Promise<void> {
  const project = await openCurrentProject()
  if (!readUrls(home).has(project)) return print('This project was not shared.')
  await inTurn(home, () =>
    withClone(project, (clone) => {
      setUrl(home, project, undefined)
      clone.unshare()
    }),
  )
  print('This project is no longer shared. Its memories stay, here and in the database.')
}

function addressOf(project: string): Address {
  const url = readUrls(home).get(project)
  if (url === undefined) throw new UserError(NOT_SHARED)
  return new Address(url)
}

function sharedKinds({ turns, audit }: { turns: number; audit: number }): string {
  const kinds = ['notes', 'lessons']
  if (turns) kinds.push('captured turns')
  if (audit) kinds.push('audit entries')
  return new Intl.ListFormat('en-GB').format(kinds)
}

async function openCurrentProject(): Promise<string> {
  return await openProject(await currentProjectId())
}

/** The id that the project goes by, once all that was joined into it has been moved there. */
async function openProject(storedId: string): Promise<string> {
  const id = openRegistry(home).resolve(storedId)
  await withStore(home.root, (store) => finishJoins(home, store, id, [memoryJoiner]))
  return id
}

function withClone<Result>(
  project: string,
  work: (clone: Clone) => Result | Promise<Result>,
): Promise<Result> {
  return withStore(home.root, (store) => work(new Clone(home, store, project)))
}
