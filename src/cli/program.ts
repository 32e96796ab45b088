import type { Command } from 'commander'
import { description, version } from '../../package.json'
import { errorCodeOf, messageOf } from '../core/errors.ts'
import { BUILTINS } from '../plugins/index.ts'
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
import { pass } from './commands/pass.ts'
import { plugin } from './commands/plugin/index.ts'
import { project } from './commands/project.ts'
import { server } from './commands/server.ts'
import { off, on } from './commands/switch.ts'
import { ui } from './commands/ui.ts'
import { uninstall } from './commands/uninstall.ts'

async function createProgram(): Promise<Command> {
  const ofBuiltins = await Promise.all(BUILTINS.map((builtin) => builtin.commands?.() ?? []))
  const groups = {
    'Set up:': [init, doctor, demo, on, off, project, completion, uninstall],
    'Guard, undo, memory and audit trail:': [pass, ...ofBuiltins.flat(), ui],
    'Hooks:': [fire, allow, revoke, overlay, launch, plugin],
    'Started by your agents:': [server, mcp, hook],
  }
  const program = command('belay', description, 'init', 'memory search flaky test', 'log --follow')
  program.version(version)
  for (const [heading, commands] of Object.entries(groups)) {
    for (const each of commands) program.addCommand(suggesting(each).helpGroup(heading))
  }
  return program.addCommand(complete, { hidden: true }).commandsGroup('More:').helpCommand(true)
}

export async function main(): Promise<void> {
  // A reader such as `head` may leave early, which is no fault.
  process.stdout.on('error', (error) => process.exit(errorCodeOf(error) === 'EPIPE' ? 0 : 1))
  try {
    const program = await createProgram()
    await program.parseAsync()
  } catch (error) {
    warn(`belay: ${messageOf(error)}`)
    if (process.env.BELAY_DEBUG && error instanceof Error) warn(error.stack ?? '')
    process.exitCode = 1
  }
}
