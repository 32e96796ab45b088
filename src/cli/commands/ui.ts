import { command } from '../../terminal/command.ts'
import { portOption } from '../../terminal/port.ts'

export const ui = command(
  'ui',
  'See sessions, memories and health on a local page',
  'ui',
  'ui --no-open --port 4780',
)
  .addOption(portOption())
  .option('--no-open', 'print the link, and open no browser')
  .action(async (options) => (await import('./ui-serve.ts')).serve(options))
