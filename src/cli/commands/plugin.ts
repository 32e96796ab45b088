import { command } from '../../terminal/command.ts'

const check = command(
  'check <dir>',
  'Check a plugin or marketplace folder for unpinned or unsafe hooks',
  'plugin check plugins/notes',
  'plugin check plugins/notes --pin',
  'plugin check . --pins .github/belay-pins.json --json',
)
  .option('--pins <file>', 'the pin file, if not belay-pins.json in the folder')
  .option('--pin', 'write the pin file from the present state, then check')
  .option('--json', 'print one JSON array')
  .action(async (directory, options) => {
    const { reportOnPackage } = await import('./plugin-report.ts')
    reportOnPackage(directory, options)
  })

export const plugin = command(
  'plugin',
  'Check a plugin package before you ship it',
  'plugin check plugins/notes',
).addCommand(check)
