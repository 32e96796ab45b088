import { Option } from 'commander'
import { type Memory, SEVERITIES } from '../../../core/memory.ts'
import { oneLine } from '../../../core/text.ts'
import { command } from '../../../terminal/command.ts'
import { type ListOptions, limitOption } from '../../../terminal/limit.ts'
import { paint, print } from '../../../terminal/output.ts'
import { USER_WIDE } from '../memory.ts'
import { keepNote } from '../notes.ts'
import { printAsJson } from './print.ts'
import { withMemories } from './with-memories.ts'

interface AddOptions extends Pick<Memory, 'when' | 'severity'> {
  user?: boolean
  json?: boolean
}

const add = command(
  'add <text...>',
  'Save a lesson that agents must answer before the action it is about',
  `lesson add "Run the migrations check first" --when 'git push'`,
  'lesson add --severity high "Never deploy while the nightly import runs"',
)
  .option('--when <trigger>', 'a command, a file pattern, an MCP tool or an action such as deploy')
  .addOption(
    new Option('--severity <level>', 'how bad the mistake is (default: medium)').choices(
      SEVERITIES,
    ),
  )
  .option('--user', 'for every project')
  .option('--json', 'print the lesson as JSON')
  .action((words: string[], { when, severity, user, json }: AddOptions) =>
    withMemories(async (memories) => {
      const lesson = {
        kind: 'lesson',
        text: words.join(' '),
        when: when?.trim() || undefined,
        severity,
      } as const
      let { memory } = await keepNote(memories, lesson, { userWide: user })
      // Only now, so that the default does not overwrite the severity of a lesson that was there.
      if (!memory.severity) memory = await memories.update(memory.id, { severity: 'medium' })
      if (json) printAsJson(memory)
      else print(`Saved as ${oneLine(memory.id)}. It applies ${occasionOf(memory)}.`)
    }),
  )

const list = command('list', "List this project's lessons", 'lesson list')
  .addOption(limitOption(100))
  .option('--json', 'print one JSON array')
  .action(({ json, limit }: ListOptions) =>
    withMemories((memories) => {
      const lessons = memories.list({ kind: 'lesson', limit })
      if (json) return printAsJson(lessons)
      if (lessons.length === 0) print('There are no lessons here. Add one with `belay lesson add`.')
      for (const each of lessons) {
        const scope = each.project === USER_WIDE ? ', user-wide' : ''
        const facts = paint('dim', `${each.severity ?? 'medium'}, ${occasionOf(each)}${scope}`)
        print(`${paint('cyan', oneLine(each.id))}  ${facts}`, `  ${oneLine(each.text)}`)
      }
    }),
  )

function occasionOf({ when }: Memory): string {
  return when ? `before ${oneLine(when)}` : 'before a consequential action that it mentions'
}

export const lesson = command(
  'lesson',
  'Keep lessons; edit and forget them with `belay memory`',
  'lesson list',
)
  .addCommand(add)
  .addCommand(list)
