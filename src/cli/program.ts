import type { Command } from 'commander'
import { description, version } from '../../package.json'
import { errorCodeOf, messageOf } from '../core/errors.ts'
import { log } from '../plugins/audit/commands/log.ts'
import { explain } from '../plugins/guard/commands/explain.ts'
import { pass } from '../plugins/guard/commands/pass.ts'
import { identity } from '../plugins/identity/commands/identity.ts'
import { lesson } from '../plugins/memory/commands/lesson.ts'
import { memory } from '../plugins/memory/commands/memory.ts'
import { sync } from '../plugins/memory/commands/sync.ts'
import { command, suggesting } from '../terminal/command.ts'
import { warn } from '../terminal/output.ts'
import { allow, revoke } from './commands/allow/index.ts'
import { complete, completion } from './commands/completion.ts'
import { demo } from './commands/demo.ts'
import { doctor } from './commands/doctor.ts'
import { fire } from './commands/fire.ts'
import { hook } from './commands/hook.ts'
import { init } from './commands/init.ts'
import { launch } from './commands/launch.ts'
import { mcp } from './commands/mcp.ts'
import { overlay } from './commands/overlay.ts'
import { plugin } from './commands/plugin.ts'
import { project } from './commands/project.ts'
import { server } from './commands/server.ts'
import { off, on } from './commands/switch.ts'
import { ui } from './commands/ui.ts'
import { uninstall } from './commands/uninstall.ts'

const GROUPS = {
  'Set up:': [init, doctor, demo, on, off, project, completion, uninstall],
  'Memory:': [memory, lesson, sync],
  'Guard and audit trail:': [explain, pass, log, ui, identity],
  'Hooks:': [fire, allow, revoke, overlay, launch, plugin],
  'Started by your agents:': [server, mcp, hook],
}

function createProgram(): Command {
  const program = command('belay', description, 'init', 'memory search flaky test', 'log --follow')
  program.version(version)
  for (const [heading, commands] of Object.entries(GROUPS)) {
    for (const each of commands) program.addCommand(suggesting(each).helpGroup(heading))
  }
  return program.addCommand(complete, { hidden: true }).commandsGroup('More:').helpCommand(true)
}

export async function main(): Promise<void> {
  // A reader such as `head` may leave early, which is no fault.
  process.stdout.on('error', (error) => process.exit(errorCodeOf(error) === 'EPIPE' ? 0 : 1))
  try {
    await createProgram().parseAsync()
  } catch (error) {
    warn(`belay: ${messageOf(error)}`)
    if (process.env.BELAY_DEBUG && error instanceof Error) warn(error.stack ?? '')
    process.exitCode = 1
  }
}
