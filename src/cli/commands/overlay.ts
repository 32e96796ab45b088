import { command } from '../../terminal/command.ts'
import { limitOption } from '../../terminal/limit.ts'

const actions = () => import('./overlay-actions.ts')

const add = command(
  'add <source>',
  'Copy an overlay in from a folder or a git URL; it is off until allowed',
  'overlay add ./shell-guard',
  'overlay add https://example.com/team/shell-guard.git#v2',
)
  .option('--name <name>', "what to call it, if not by its folder's name")
  .action(async (source, options) => (await actions()).addOverlay(source, options))

const list = command('list', 'List the overlays, in the order they run', 'overlay list')
  .addOption(limitOption(1000))
  .option('--json', 'print one JSON array')
  .action(async (options) => (await actions()).listOverlays(options))

const show = command(
  'show <name>',
  "Show an overlay's hooks, source and digest",
  'overlay show shell-guard',
)
  .option('--json', 'print JSON')
  .action(async (name, options) => (await actions()).showOverlay(name, options))

const sync = command(
  'sync [names...]',
  'Update overlays from their sources',
  'overlay sync',
).action(async (names) => (await actions()).syncOverlays(names))

const remove = command(
  'remove <name>',
  'Delete an overlay, its state and its allowance',
  'overlay remove shell-guard',
).action(async (name) => (await actions()).removeOverlay(name))

export const overlay = command(
  'overlay',
  'Manage overlays: packages of hooks in any language',
  'overlay list',
)
for (const each of [add, list, show, sync, remove]) overlay.addCommand(each)
