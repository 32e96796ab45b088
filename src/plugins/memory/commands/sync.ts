import { command } from '../../../terminal/command.ts'
import { limitOption } from '../../../terminal/limit.ts'

const actions = () => import('./sync-actions.ts')

const setup = command(
  'setup <url>',
  "Share this project's notes and lessons through a PostgreSQL URL, or one on stdin (-)",
  'sync setup postgres://ada@db.example.com/belay',
  'sync setup - --turns < url.txt',
)
  .option('--turns', 'also share captured turns')
  .option('--audit', 'also share audit entries')
  .option('--author <name>', "your name on what you share (default: git's user.name)")
  .action(async (url, options) => (await actions()).setup(url, options))

const status = command('status', 'Say what is shared and how the last sync went', 'sync status')
  .option('--json', 'print JSON')
  .action(async (options) => (await actions()).status(options))

const conflicts = command('conflicts', 'List versions that lost to another edit', 'sync conflicts')
  .addOption(limitOption(20))
  .option('--json', 'print one JSON array')
  .action(async (options) => (await actions()).conflicts(options))

const log = command('log', 'List the audit entries that the team shares', 'sync log --limit 50')
  .addOption(limitOption(20))
  .option('--json', 'print one JSON array')
  .action(async (options) => (await actions()).teamLog(options))

const stop = command('stop', 'Stop sharing this project', 'sync stop').action(async () =>
  (await actions()).stop(),
)

const background = command('background', 'Sync every shared project', 'sync background').action(
  async () => (await actions()).background(),
)

export const sync = command(
  'sync',
  'Share memory between machines or with a team',
  'sync setup postgres://ada@db.example.com/belay',
  'sync',
).action(async () => (await actions()).now())
for (const each of [setup, status, conflicts, log, stop]) sync.addCommand(each)
sync.addCommand(background, { hidden: true })
