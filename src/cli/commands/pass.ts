import { randomUUID } from 'node:crypto'
import { UserError } from '../../core/errors.ts'
import { oneLine } from '../../core/text.ts'
import {
  findStop,
  grantPass,
  isPassed,
  PASS_MINUTES,
  recentStops,
  type Stop,
} from '../../runtime/passes/stops.ts'
import { stateFor } from '../../store/state.ts'
import { Store } from '../../store/store.ts'
import { BELAY } from '../../store/undelivered.ts'
import { currentHome } from '../../system/home.ts'
import { command } from '../../terminal/command.ts'
import { columns, paint, pretty, print } from '../../terminal/output.ts'
import { refuseInsideAgent } from '../../terminal/own-terminal.ts'

export const pass = command(
  'pass [code]',
  'Let one call through that nobody could be asked about; with no code, list the open ones',
  'pass',
  'pass 3f9a1c07be',
).action((code: string | undefined) => {
  const { user } = stateFor({
    store: new Store(currentHome().root),
    event: { id: randomUUID(), host: '', session: '', projectId: '' },
    plugin: BELAY,
    onError(error) {
      throw error
    },
  })
  if (code === undefined) {
    const open = recentStops(user).filter((stop) => !isPassed(stop))
    return print(
      ...(open.length > 0 ? columns(open.map(rowOf)) : ['No call is waiting for a pass.']),
    )
  }
  refuseInsideAgent(`pass ${code}`)
  const stop = findStop(user, code)
  if (!stop) throw new UserError(`No recent stop has the code ${code}. \`belay pass\` lists them.`)
  grantPass(user, code)
  print(
    `In the next ${PASS_MINUTES} minutes, this may run once in ${pretty(stop.cwd)}:`,
    `  ${oneLine(stop.call)}`,
  )
})

function rowOf({ code, at, host = '', cwd, call }: Stop): string[] {
  const time = at ? new Date(at).toTimeString().slice(0, 5) : ''
  return [paint('cyan', code), paint('dim', time), host, paint('dim', pretty(cwd)), oneLine(call)]
}
