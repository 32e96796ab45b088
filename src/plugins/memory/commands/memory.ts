import { Argument, Option } from 'commander'
import { command } from '../../../terminal/command.ts'
import { limitOption } from '../../../terminal/limit.ts'

const reading = () => import('./read.ts')
const writing = () => import('./write.ts')
const transfer = () => import('./transfer.ts')
const backfilling = () => import('./backfill.ts')

const add = command(
  'add [text...]',
  'Save a note, given as words or on stdin',
  'memory add "Migrations run with make db, never by hand"',
  'memory add --user --pin "I use pnpm"',
)
  .option('--user', 'for every project')
  .option('--pin', 'tell it to the agent at the start of each session')
  .option('--json', 'print the memory as JSON')
  .action(async (words, options) => (await writing()).add(words, options))

const search = command('search <query...>', 'Find memories, best first', 'memory search redis lock')
  .addOption(limitOption(10))
  .option('--json', 'print one JSON array')
  .action(async (words, options) => (await reading()).find(words.join(' '), options))

const list = command('list', 'List memories, newest first', 'memory list --pinned')
  .option('--pinned', 'only the pinned ones')
  .addOption(limitOption(20))
  .option('--json', 'print one JSON array')
  .action(async (options) => (await reading()).list(options))

const show = command('show <id>', 'Print one memory in full', 'memory show 3f9a1c07be42')
  .option('--json', 'print it as JSON')
  .action(async (id, options) => (await reading()).show(id, options))

const edit = command(
  'edit <id> [text...]',
  'Change a memory, in $EDITOR if no change is given',
  'memory edit 3f9a1c07be42 "Migrations run with make migrate"',
  'memory edit 3f9a1c07be42 --pin',
)
  .option('--pin', 'tell it to the agent at the start of each session')
  .addOption(new Option('--unpin', 'undo --pin').conflicts('pin'))
  .action(async (id, words, options) => (await writing()).edit(id, words, options))

const supersede = command(
  'supersede <id> [text...]',
  'Replace a memory that no longer holds, and keep it on record',
  'memory supersede 3f9a1c07be42 "The exporter writes JSON now"',
  'memory supersede 3f9a1c07be42 --by 77b0d2c41e9a',
)
  .option('--by <id>', 'the memory that replaces it, in place of a text')
  .action(async (id, words, options) => (await writing()).supersede(id, words, options))

const forget = command(
  'forget [ids...]',
  'Erase memories for good',
  'memory forget 3f9a1c07be42',
  'memory forget --before 2024-03-01',
)
  .option('--session <id>', 'those of one session')
  .option('--before <date>', 'those from before a date, in UTC')
  .addOption(new Option('--all', "all of this project's").conflicts(['session', 'before']))
  .option('--yes', 'without asking')
  .action(async (ids, options) => (await import('./forget.ts')).forget(ids, options))

const clean = command(
  'clean [ids...]',
  'Review and redact secrets that an earlier version stored, in every project',
  'memory clean',
  'memory clean --yes',
)
  .option('--yes', 'clean them without asking')
  .action(async (ids, options) => (await import('./clean.ts')).clean(ids, options))

const importing = command(
  'import <file>',
  'Add memories from JSON Lines, in a file or on stdin (-)',
  'memory import memories.jsonl',
).action(async (file) => (await transfer()).importFrom(file))

const exporting = command(
  'export [file]',
  'Write memories as JSON Lines, to stdout or a file that only you can read',
  'memory export memories.jsonl',
).action(async (file) => (await transfer()).exportTo(file))

const backfill = command(
  'backfill',
  'Remember past sessions, from the transcripts that your agents have kept',
  'memory backfill',
  'memory backfill --all',
)
  .option('--all', 'for every project, not only this one')
  .action(async (options) => (await backfilling()).backfill(options))

const capture = command(
  'capture',
  'Show or choose whether finished turns are remembered',
  'memory capture',
  'memory capture on',
)
  .addArgument(new Argument('[choice]').choices(['on', 'off']))
  .action(async (choice) => (await import('./capture.ts')).capture(choice))

export const memory = command(
  'memory',
  'Search and manage what is remembered in this project',
  'memory backfill',
  'memory search flaky checkout test',
)
const commands = [
  add,
  search,
  list,
  show,
  edit,
  supersede,
  forget,
  clean,
  importing,
  exporting,
  backfill,
  capture,
]
for (const each of commands) memory.addCommand(each)
