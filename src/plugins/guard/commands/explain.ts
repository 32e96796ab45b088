import { loadConfig } from '../../../config/index.ts'
import { isOff } from '../../../config/switches.ts'
import { readTable } from '../../../config/table.ts'
import type { Command } from '../../../core/command.ts'
import { UserError } from '../../../core/errors.ts'
import type { HookEvent } from '../../../core/events.ts'
import { sampleEvent } from '../../../core/sample.ts'
import { clip, oneLine, plain } from '../../../core/text.ts'
import { switchedOff } from '../../../projects/switches.ts'
import { parseCommands } from '../../../shell/tool.ts'
import { currentHome } from '../../../system/home.ts'
import { command, currentPlace } from '../../../terminal/command.ts'
import { columns, paint, pretty, print, printJson } from '../../../terminal/output.ts'
import { describeRules, explainRules, summarizeRules } from '../../rules/explain.ts'
import { examine } from '../examine.ts'
import { examplesOf, type Rule } from '../rule.ts'
import { RULES, switchesOf } from '../rules/index.ts'
import { GUARD_TABLE } from '../settings.ts'

interface Options {
  json?: boolean
  rules?: boolean
}

export const explain = command(
  'explain [command]',
  'Show how the guard reads a command line, and the verdict here; nothing is run',
  "explain 'cd src && git checkout -- .'",
  'explain --rules',
  'explain --rules git.stash',
)
  .option('--rules', "list the guard's rules and your own, or one rule or family in full")
  .option('--json', 'print JSON')
  .action((line: string | undefined, options: Options) => {
    if (options.rules) return listRules(line, options)
    if (line === undefined) {
      throw new UserError("Give a command line in quotes: belay explain 'rm -rf src'")
    }
    return explainLine(line, options)
  })

/** A listing of all the rules shows one example of each kind, and a named rule all of its own. */
function listRules(name: string | undefined, { json }: Options): void {
  const isNamed = (rule: Rule): boolean =>
    switchesOf(rule).some((each) => each === name || each === `guard.${name}`)
  const rules = name === undefined ? RULES : RULES.filter(isNamed)
  if (rules.length === 0) {
    throw new UserError(`The guard has no rule or family ${name}. See: belay explain --rules`)
  }
  const config = loadConfig(currentHome(), currentPlace().worktree).value
  const own = name === undefined ? summarizeRules(config) : []
  const described = rules.flatMap((rule) => describeRule(rule, name === undefined ? 1 : undefined))
  if (json) printJson([...rules.map(summaryOf), ...own])
  else print(...described, ...describeRules('Rules in config.toml', own))
}

function summaryOf(rule: Rule): object {
  const { id, description, instead } = rule
  return { id, description, instead, examples: examplesOf(rule) }
}

function describeRule(rule: Rule, shown?: number): string[] {
  const { id, description, instead } = rule
  const examples = examplesOf(rule)
  const rows = [
    ...examples.stop.slice(0, shown).map((line) => [paint('red', 'stops'), line]),
    ...examples.pass.slice(0, shown).map((line) => [paint('green', 'passes'), line]),
    [paint('dim', 'instead'), instead],
  ]
  return [`${paint('cyan', id)}  ${description}`, ...columns(rows, '  '), '']
}

async function explainLine(line: string, { json }: Options): Promise<void> {
  const home = currentHome()
  const place = currentPlace()
  const config = loadConfig(home, place.worktree).value
  const off = switchedOff(home, place, process.env.BELAY_OFF)
  const event = sampleEvent('pre-tool', { ...place, command: line }) as HookEvent<'pre-tool'>
  const commands = parseCommands(line, place.cwd, config.shell.wrappers, process.env)
  event.tool.commands = commands
  const settings = readTable(GUARD_TABLE, config).value
  const { finding, reason } =
    (await examine(event, { home, settings, off, env: process.env })) ?? {}
  const own = await explainRules(event, { home, config })
  const ownDecision = isOff(off, 'rules') ? undefined : own.decision
  const verdict = (reason && !isOff(off, 'guard')) || ownDecision ? 'stop' : 'pass'
  if (json) {
    const rule = finding?.rule.id
    return printJson({ verdict, rule, reason: reason ?? own.reason, rules: own.matched, commands })
  }

  const rows = commands.map((each, index) => [
    each === finding?.command ? paint('red', `${index + 1}!`) : paint('dim', `${index + 1}`),
    clip(oneLine([each.program, ...each.args].map(spelled).join(' ')), 100),
    paint('dim', oneLine(circumstancesOf(each, place.cwd))),
  ])
  print(
    paint('bold', 'It would run'),
    ...(rows.length > 0 ? columns(rows, '  ') : ['  nothing']),
    '',
    ...describeRules('It matches', own.matched),
  )
  for (const each of [reason, own.reason]) if (each) print(plain(each))
  if (verdict === 'stop') {
    const asks = 'It asks if you are there, and otherwise denies.'
    print(`Verdict: ${paint('red', 'stop')}. ${ownDecision === 'deny' ? 'It is denied.' : asks}`)
  } else {
    const switched = reason ? 'The guard is off here.' : own.reason && 'Rules are off here.'
    print(`Verdict: ${paint('green', 'pass')}. ${switched ?? 'No rule finds a loss.'}`)
  }
}

function spelled(word: string): string {
  return /\s/.test(word) ? JSON.stringify(word) : word
}

function circumstancesOf({ cwd, via, writes, reads, into }: Command, here: string): string {
  const notes = [
    cwd !== here && `in ${cwd ? pretty(cwd) : 'a folder not yet known'}`,
    via.length > 0 && `through ${via.join(', ')}`,
    reads.length > 0 && `reads ${reads.map(pretty).join(', ')}`,
    writes.length > 0 && `writes ${writes.map(pretty).join(', ')}`,
    into !== undefined && `feeds ${into + 1}`,
  ]
  return notes.filter(Boolean).join('; ')
}
