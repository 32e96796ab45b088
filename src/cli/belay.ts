#!/usr/bin/env node
// The `belay` command. It loads either the one-shot entry or the command line, never both.
const [command, host, event, requestId] = process.argv.slice(2)

if (command === 'hook' && host && event && !host.startsWith('-') && !event.startsWith('-')) {
  import('../runtime/one-shot.ts').then(({ answerOnce }) => answerOnce(host, event, requestId))
} else {
  import('./program.ts').then(({ main }) => main())
}
