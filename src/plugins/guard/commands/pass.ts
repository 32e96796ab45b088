import { randomUUID } from 'node:crypto'
import { UserError } from '../../../core/errors.ts'
import { oneLine } from '../../../core/text.ts'
import { stateFor } from '../../../store/state.ts'
import { Store } from '../../../store/store.ts'
import { currentHome } from '../../../system/home.ts'
import { command } from '../../../terminal/command.ts'
import { columns, paint, pretty, print } from '../../../terminal/output.ts'
import { refuseInsideAgent } from '../../../terminal/own-terminal.ts'
import { grantPass, PASS_MINUTES, recentStops } from '../passes.ts'

export const pass = command(
  'pass [code]',
  'Let one call that the guard stopped through, once; with no code, list the recent stops',
  'pass',
  'pass 3f9a1c07be',
).action((code: string | undefined) => {
  const { user } = stateFor({
    store: new Store(currentHome().root),
    event: { id: randomUUID(), host: '', session: '', projectId: '' },
    plugin: 'guard',
    onError(error) {
      throw error
    },
  })
  const stops = recentStops(user)
  if (code === undefined) {
    const rows = stops.map((stop) => [
      paint('cyan', stop.code),
      paint('dim', pretty(stop.cwd)),
      oneLine(stop.call),
    ])
    return print(...(rows.length > 0 ? columns(rows) : ['The guard has stopped nothing lately.']))
  }
  refuseInsideAgent(`pass ${code}`)
  const stop = stops.find((each) => each.code === code)
  if (!stop) throw new UserError(`No recent stop has the code ${code}. \`belay pass\` lists them.`)
  grantPass(user, code)
  print(
    `In the next ${PASS_MINUTES} minutes, this may run once in ${pretty(stop.cwd)}:`,
    `  ${oneLine(stop.call)}`,
  )
})
