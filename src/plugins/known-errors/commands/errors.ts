import { UserError } from '../../../core/errors.ts'
import { count, oneLine } from '../../../core/text.ts'
import { eraseCopies } from '../../../store/erase-copies.ts'
import { deleteSessionKeys } from '../../../store/state.ts'
import type { Store } from '../../../store/store.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { command } from '../../../terminal/command.ts'
import { ago, paint, print, printJson } from '../../../terminal/output.ts'
import { currentProjectId } from '../../../terminal/project.ts'
import { type KnownError, KnownErrors } from '../errors.ts'

const forget = command(
  'forget [id...]',
  'Forget known errors',
  'errors forget 3',
  'errors forget --all',
)
  .option('--all', 'every one of this project')
  .action((ids: string[], { all }: { all?: boolean }) =>
    withErrors((errors, store) => {
      if (!all && ids.length === 0) throw new UserError('Say which to forget: their ids, or --all.')
      const present = errors.list().map(({ id }) => String(id))
      const missing = ids.find((id) => !present.includes(id))
      if (missing !== undefined) {
        throw new UserError(
          `This project has no known error ${oneLine(missing)}. \`belay errors\` lists them.`,
        )
      }
      const chosen = new Set(all ? present : ids)
      for (const id of chosen) errors.forget(Number(id))
      deleteSessionKeys(store, 'known-errors', 'open')
      eraseCopies(store, [])
      print(`Forgot ${count(chosen.size, 'known error')}.`)
    }),
  )

export const errors = command(
  'errors',
  'List the commands that failed here, each with what then worked',
  'errors',
)
  .option('--json', 'print one JSON array')
  .action(({ json }: { json?: boolean }) =>
    withErrors((errors) => {
      const all = errors.list().map((known) => ({ ...known, at: new Date(known.at).toISOString() }))
      if (json) return printJson(all)
      if (all.length === 0) print('This project has no known errors.')
      for (const known of all) print(...linesFor(known))
    }),
  )
  .addCommand(forget)

function linesFor(known: Omit<KnownError, 'at'> & { at: string }): string[] {
  const { id, command, error, fix, kind, sessions, at } = known
  return [
    `${paint('cyan', String(id))}  ${oneLine(command)}  ${paint('dim', `${count(sessions, 'session')}, ${ago(at)}`)}`,
    `  ${oneLine(error)}`,
    `  ${kind === 'instead' ? 'Run instead' : 'Run first'}: ${oneLine(fix)}`,
  ]
}

async function withErrors(work: (errors: KnownErrors, store: Store) => void): Promise<void> {
  const home = currentHome()
  const projectId = await currentProjectId()
  await withStore(home.root, (store) => work(new KnownErrors({ home, store, projectId }), store))
}
