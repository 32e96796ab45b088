import { command } from '../../../terminal/command.ts'
import { limitOption } from '../../../terminal/limit.ts'

export const undo = command(
  'undo [id] [paths...]',
  "Take back an agent's latest call that changed files, or the call with this number",
  'undo',
  'undo --list',
  'undo 12 src/cart.ts',
  'undo --turn --dry-run',
)
  .option('--list', 'show the calls that changed files here')
  .option('--all', 'with --list, also what changed between calls')
  .addOption(limitOption(20))
  .option('--turn', "take back every call of that call's turn")
  .option('--print', 'print what one file held before the call, and change nothing')
  .option('--dry-run', 'show what would change, and change nothing')
  .option('-y, --yes', 'do not ask')
  .option('--json', 'print JSON')
  .action(async (id, paths, options) => (await import('./actions.ts')).run(id, paths, options))
