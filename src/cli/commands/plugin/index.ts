import { Option } from 'commander'
import { collect, command } from '../../../terminal/command.ts'

const create = command(
  'new <name>',
  'Write a hook with editor types and a test; there is nothing to install',
  'plugin new house-rules',
).action(async (name) => (await import('./new.ts')).createPlugin(name))

const test = command(
  'test [names...]',
  'Run the tests of your hooks, or those in the files or folders named',
  'plugin test',
  'plugin test house-rules',
  'plugin test .belay/hooks',
).action(async (names) => (await import('./run-tests.ts')).runTests(names))

const list = command('list', 'Show every plugin, with its source, state and events', 'plugin list')
  .option('--json', 'print one JSON array')
  .action(async (options) => (await import('./list.ts')).listPlugins(options))

const importHooks = command(
  'import',
  'Run the command hooks of your Claude Code settings on every other agent',
  'plugin import',
  'plugin import --undo',
)
  .option('-y, --yes', 'accept the plan without asking')
  .option('--dry-run', 'show the plan and change nothing')
  .option('--undo', 'stop running the imported hooks')
  .action(async (options) => (await import('./import.ts')).importHooks(options))

const build = command(
  'build [file]',
  'Write a plugin as one repository that agents install without Belay',
  'plugin build notes.ts --out ../notes-plugin',
  'plugin build notes.ts --out ../notes-plugin --release 1.2.0 --author Acme',
  'plugin build --self --out ../belay-plugin',
)
  .requiredOption('--out <dir>', 'the folder to write, or that of an earlier build')
  .addOption(new Option('--self', 'build Belay itself, in place of a file').conflicts('skills'))
  .option('--release <version>', "the plugin's version, if not 0.1.0, or Belay's own with --self")
  .option('--description <text>', 'what marketplaces say of it')
  .option('--author <name>', 'who publishes it')
  .option('--skills <dir>', 'the folder of its skills, if not skills/ beside the file')
  .action(async (file, options) => (await import('./build.ts')).build(file, options))

const check = command(
  'check <dir>',
  'Check a plugin or marketplace folder for unpinned or unsafe hooks',
  'plugin check plugins/notes',
  'plugin check plugins/notes --pin',
  'plugin check . --pins .github/belay-pins.json --json',
)
  .option('--pins <file>', 'the pin file, if not belay-pins.json in the folder')
  .option('--pin', 'write the pin file from the present state, then check')
  .option(
    '--accept <rule>',
    'with --pin, accept what this rule finds now; may be repeated',
    collect,
  )
  .option('--reason <text>', 'why those findings may stay')
  .option('--json', 'print one JSON array')
  .action(async (directory, options) => {
    const { reportOnPackage } = await import('./check.ts')
    reportOnPackage(directory, options)
  })

export const plugin = command(
  'plugin',
  'Write, test, list and import plugins, and build and check a package',
  'plugin new house-rules',
  'plugin check plugins/notes',
)
  .addCommand(create)
  .addCommand(test)
  .addCommand(list)
  .addCommand(importHooks)
  .addCommand(build)
  .addCommand(check)
