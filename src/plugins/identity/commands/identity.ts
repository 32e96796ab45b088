import { command } from '../../../terminal/command.ts'
import { limitOption } from '../../../terminal/limit.ts'
import { portOption } from '../../../terminal/port.ts'

const actions = () => import('./actions.ts')

const SUBCOMMANDS = [
  command(
    'enable',
    'Give each agent an account and the post_status tool',
    'identity enable',
  ).action(async () => (await actions()).enable(true)),
  command('disable', 'Stop making accounts; the history stays', 'identity disable').action(
    async () => (await actions()).enable(false),
  ),
  command('list', "List this project's live and pinned accounts", 'identity list')
    .option('--all', 'every project')
    .addOption(limitOption(100))
    .option('--json', 'print one JSON array')
    .action(async (options) => (await actions()).list(options)),
  command(
    'statuses',
    "List this project's status updates, also of deleted accounts",
    'identity statuses',
  )
    .addOption(limitOption(20))
    .option('--json', 'print one JSON array')
    .action(async (options) => (await actions()).statuses(options)),
  command('show <did>', 'Show an account, its key and its statuses', 'identity show 3f9a1c')
    .addOption(limitOption(50))
    .option('--json', 'print JSON')
    .action(async (did, options) => (await actions()).show(did, options)),
  command('pin <did>', 'Keep an account after its session ends', 'identity pin 3f9a1c')
    .option('--undo', 'let it be deleted again')
    .action(async (did, options) => (await actions()).pin(did, options)),
  command(
    'export <did> [file]',
    "Write an account's signed repository as a CAR file",
    'identity export 3f9a1c agent.car',
  ).action(async (did, file) => (await actions()).exportCar(did, file)),
  command(
    'serve',
    'Serve DID documents and the AT Protocol read calls on loopback',
    'identity serve --port 2583',
  )
    .addOption(portOption())
    .action(async (options) => (await actions()).serve(options)),
]

export const identity = command(
  'identity',
  'An account for each agent, and signed status updates',
  'identity enable',
)
for (const each of SUBCOMMANDS) identity.addCommand(each)
