import { command } from '../../../terminal/command.ts'

const actions = () => import('./allow-actions.ts')

export const allow = command(
  'allow [overlay]',
  "Review this project's hooks or an overlay, and with --digest, let them run",
  'allow',
  'allow shell-guard --digest sha256:4b9f…',
)
  .option('--digest <digest>', 'allow exactly the files that have this digest')
  .option('--no-prompt', 'do not ask at the terminal; for your own set-up scripts')
  .option('--json', 'print the review as JSON')
  .action(async (name, options) => (await actions()).allow(name, options))

export const revoke = command(
  'revoke [overlay]',
  "Stop this project's hooks, or an overlay, from running",
  'revoke',
  'revoke shell-guard',
).action(async (name) => (await actions()).revoke(name))
