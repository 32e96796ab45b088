import { randomUUID } from 'node:crypto'
import { label } from '../../../core/context.ts'
import { messageOf, UserError } from '../../../core/errors.ts'
import type { Host } from '../../../core/host.ts'
import type { SessionSummary } from '../../../core/sessions.ts'
import { oneLine } from '../../../core/text.ts'
import { hostById } from '../../../hosts/index.ts'
import { findProgram } from '../../../overlays/machine.ts'
import { sessionsService } from '../../../sessions/index.ts'
import { stateFor } from '../../../store/state.ts'
import type { Store } from '../../../store/store.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome, type Home } from '../../../system/home.ts'
import { command, currentPlace } from '../../../terminal/command.ts'
import { runInForeground } from '../../../terminal/foreground.ts'
import { print, warn } from '../../../terminal/output.ts'
import { currentProjectId } from '../../../terminal/project.ts'
import { describeWork, FULL, headline } from '../describe.ts'
import { changedFiles } from '../files.ts'
import { HANDED_AT } from '../tell.ts'
import { type Records, readWork, type Work, withInheritedTask } from '../work.ts'

const MOST_SESSIONS = 1000
const CARRY_ON = 'Carry on with the work above. Check the state of its files first.'
const NO_TASK = 'Its task was not kept: capture was off, or the prompt was private or forgotten.'

export const handoff = command(
  'handoff [host]',
  'Print where the work of the latest session stands, or start an agent with it',
  'handoff',
  'handoff codex',
  'handoff --session 01a2d69a',
)
  .option('--session <id>', 'that session, by its id or the start of it')
  .action(run)

async function run(hostId: string | undefined, { session }: { session?: string }): Promise<void> {
  const agent = hostId === undefined ? undefined : findAgent(hostById(hostId))
  const home = currentHome()
  const { worktree } = currentPlace()
  const projectId = await currentProjectId()
  const text = await withStore(home.root, async (store) => {
    const records = openRecords(home, store, projectId)
    const work = await findWork(records, session)
    const files = await changedFiles({ home, store }, work, worktree)
    if (agent) records.state.ofSession(work.host, work.session).set(HANDED_AT, Date.now())
    const gap = work.turns.some(({ prompt }) => prompt) ? [] : [NO_TASK]
    return [headline(work), ...gap, ...describeWork(work, files, worktree, FULL)].join('\n')
  })
  if (!agent) return print(text)
  const prompt = `${label({ source: 'handoff', text })}\n${CARRY_ON}`
  await runInForeground(agent.file, agent.promptArguments(prompt), process.env)
}

async function findWork(records: Records, id: string | undefined): Promise<Work> {
  const all = (await records.sessions.list({ limit: MOST_SESSIONS })).filter(
    ({ turns }) => turns > 0,
  )
  const work =
    id === undefined ? await latestWork(records, all) : await readWork(records, choose(all, id))
  if (work) return await withInheritedTask(records, work, all)
  throw new UserError('No agent has worked in this project yet, so there is nothing to hand over.')
}

/** Closing a session puts it first in the list, however long ago it last worked. */
async function latestWork(
  records: Records,
  all: readonly SessionSummary[],
): Promise<Work | undefined> {
  let latest: Work | undefined
  for (const summary of all) {
    if (latest && summary.last <= latest.at) break
    const work = await readWork(records, summary)
    if (work && work.at > (latest?.at ?? 0)) latest = work
  }
  return latest
}

function choose(all: readonly SessionSummary[], id: string): SessionSummary {
  const alike = all.filter(({ session }) => session.startsWith(id))
  const chosen = alike.length === 1 ? alike[0] : alike.find(({ session }) => session === id)
  if (chosen) return chosen
  const fault = alike.length > 0 ? 'More than one session' : 'No session'
  throw new UserError(
    `${fault} of this project begins with '${oneLine(id)}'. \`belay log --json\` shows their ids.`,
  )
}

function findAgent({ title, install: { program, promptArguments } }: Host) {
  const paste = 'Start it yourself, and paste what `belay handoff` prints.'
  if (!promptArguments) throw new UserError(`Belay cannot start ${title} with a prompt. ${paste}`)
  const file = findProgram([program, `${program}.exe`], process.env.PATH ?? '')
  if (!file) throw new UserError(`${program} is not on PATH. ${paste}`)
  return { file, promptArguments }
}

function openRecords(home: Home, store: Store, projectId: string): Records {
  const event = { id: randomUUID(), host: '', session: '', projectId }
  const onError = (error: unknown): void => warn(`belay: ${messageOf(error)}`)
  return {
    sessions: sessionsService(home, store, event),
    state: stateFor({ store, event, plugin: 'handoff', onError }),
  }
}
