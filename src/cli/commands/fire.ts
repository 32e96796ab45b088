import { randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import { Option } from 'commander'
import type { Answer } from '../../core/answers.ts'
import { UserError } from '../../core/errors.ts'
import { EVENT_NAMES, type HookEvent, isEventName, TOOL_KINDS } from '../../core/events.ts'
import { describeReport, explainVerdict, type Outcome } from '../../core/outcome.ts'
import { type EventFields, sampleEvent } from '../../core/sample.ts'
import { didYouMean } from '../../core/suggest.ts'
import { oneLine, plain } from '../../core/text.ts'
import { HOSTS, hostById } from '../../hosts/index.ts'
import { projectIdOf } from '../../projects/index.ts'
import { normalizeEnvironment } from '../../runtime/request.ts'
import { runEvent } from '../../runtime/run-event.ts'
import { currentHome } from '../../system/home.ts'
import { collect, command, currentPlace } from '../../terminal/command.ts'
import { columns, paint, print, printJson } from '../../terminal/output.ts'

interface Options
  extends Pick<EventFields, 'command' | 'output' | 'prompt' | 'reply' | 'kind' | 'reason'> {
  host: string
  session: string
  path?: string[]
  mcp?: string
  unattended?: boolean
  json?: boolean
}

export const fire = command(
  'fire <event>',
  "Try an event and see each plugin's answer and time; nothing is stored",
  "fire pre-tool --command 'deploy --prod'",
  "fire prompt --prompt 'Why does the login test time out?'",
)
  .option('--command <line>', 'the tool is a shell, with this command line')
  .option('--output <text>', 'what the tool printed')
  .option('--path <path>', 'the tool edits this file', collect)
  .option('--mcp <server/tool>', 'the tool is this MCP tool')
  .addOption(new Option('--kind <kind>', "the tool's kind").choices(TOOL_KINDS))
  .option('--reason <reason>', 'why the session starts, the agent waits or the turn failed')
  .option('--prompt <text>', 'the prompt')
  .option('--reply <text>', "the agent's last words in the turn")
  .option('--host <id>', 'answer as this host would be answered', HOSTS[0].id)
  .option('--session <id>', "read this session's state", 'trial')
  .option('--unattended', 'nobody is there to be asked')
  .option('--json', 'print JSON')
  .action(run)

async function run(name: string, options: Options): Promise<void> {
  const home = currentHome()
  const host = hostById(options.host)
  const event = eventFrom(name, options)
  event.projectId = await projectIdOf(home, event)
  const { capabilities } = host.protocol
  const env = normalizeEnvironment(process.env)
  const { outcome, off } = await runEvent(home, event, { capabilities, env, dryRun: true })

  if (options.json) return printJson(outcome)
  show(event, outcome)
  if (off.length > 0) print(`Switched off: ${plain(off.join(', '))}.`)
  if (!capabilities[event.name]) print(`${host.title} never fires ${event.name}.`)
}

function eventFrom(name: string, options: Options): HookEvent {
  if (!isEventName(name)) {
    const suggestion = didYouMean(name, EVENT_NAMES)
    throw new UserError(`'${name}' is no event. There are: ${EVENT_NAMES.join(', ')}.${suggestion}`)
  }
  const [server, tool] = options.mcp?.split('/') ?? []
  if (options.mcp && !(server && tool)) throw new UserError('--mcp takes SERVER/TOOL.')
  return sampleEvent(name, {
    ...options,
    ...currentPlace(),
    id: randomUUID(),
    attended: !options.unattended,
    paths: options.path?.map((path) => resolve(path)),
    mcp: server && tool ? { server, tool } : undefined,
  })
}

function show(event: HookEvent, { runs, reports, verdict, command, output }: Outcome): void {
  const rows = runs.map(({ source, ms, answer }) => [
    paint('bold', source),
    paint('dim', `${ms.toFixed(1)} ms`.padStart(9)),
    answer ? describeAnswer(answer) : paint('red', 'failed'),
  ])
  print(...(rows.length > 0 ? columns(rows) : [`No hook applies to this ${event.name} event.`]))
  for (const report of reports) print(paint('yellow', describeReport(report, event.name)))
  if (command) print(`Command: ${plain(command.text)}`)
  if (output) print(`Output: ${plain(output.text)}`)
  print(
    verdict
      ? `Verdict: ${paint('red', verdict.decision)}. ${plain(explainVerdict(verdict, reports))}`
      : `Verdict: ${paint('green', 'no objection')}.`,
  )
}

function describeAnswer(answer: Answer): string {
  const parts = Object.entries(answer)
    .filter(([, value]) => value !== undefined)
    .map(
      ([key, value]) =>
        `${key}: ${oneLine(typeof value === 'string' ? value : JSON.stringify(value))}`,
    )
  return parts.join('; ') || paint('dim', 'nothing')
}
