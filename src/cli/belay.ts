#!/usr/bin/env node
// The `belay` command. It only picks a bundle and runs it, since anything more would load twice.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { runBundle } from '../system/bytecode.ts'

const [command, host = '-', event = '-'] = process.argv.slice(2)
const isEvent = command === 'hook' && !host.startsWith('-') && !event.startsWith('-')
const home = process.env.BELAY_HOME || join(homedir(), '.belay')
const use = isEvent ? `hook-${event.replace(/\W/g, '')}` : 'cli'

runBundle(join(__dirname, isEvent ? 'one-shot.cjs' : 'main.cjs'), {
  cache: join(home, 'cache', `${use}.v8`),
  require,
})
