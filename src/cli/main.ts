// Starts either the one-shot entry or the command line, so that an event sets up no commands.
import { refreshLauncher } from '../launcher/install.ts'
import { currentHome } from '../system/home.ts'

const [command, host, event, requestId] = process.argv.slice(2)

if (command === 'hook' && host && event && !host.startsWith('-') && !event.startsWith('-')) {
  refreshLauncher(currentHome())
  import('../runtime/one-shot.ts').then(({ answerOnce }) => answerOnce(host, event, requestId))
} else if (command === 'observe') {
  import('../runtime/observe-later.ts').then((later) => later.observeFromStdin(currentHome()))
} else {
  import('./program.ts').then(({ main }) => main())
}
