import { UserError } from '../../../core/errors.ts'
import { clip, count, oneLine } from '../../../core/text.ts'
import { REDACTED } from '../../../store/secrets/spans.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { choose } from '../../../terminal/ask.ts'
import { paint, print } from '../../../terminal/output.ts'
import { prettyProject } from '../../../terminal/project.ts'
import { digestFields } from '../fields.ts'
import { Memories } from '../memories.ts'
import { USER_WIDE } from '../memory.ts'
import { findUnclean, type Unclean } from '../unclean.ts'

const MOST_LINES = 3
const LINE_LENGTH = 120

export function clean(ids: string[], { yes }: { yes?: boolean }): Promise<void> {
  return withStore(currentHome().root, async (store) => {
    const chosen = select(findUnclean(store).found, ids)
    if (chosen.length === 0) return print('No memory holds a secret that Belay can recognise.')
    for (const each of chosen) print(...preview(each))
    const amount = count(chosen.length, 'memory', 'memories')
    if (!yes && !(await confirm(amount))) {
      return print(
        `Nothing changed. \`belay memory clean --yes\` cleans the ${amount}, or those that you name.`,
        '`belay memory show ID` prints one as it is stored.',
      )
    }
    for (const { stored, cleaned } of chosen) {
      const { id, project, ...changes } = cleaned
      await new Memories(store, project).update(id, changes, digestFields(stored))
    }
    print(`Cleaned ${amount}. Replace any real secret, since it may have been shown or synced.`)
  })
}

function select(found: Unclean[], ids: string[]): Unclean[] {
  const unknown = ids.find((id) => !found.some(({ stored }) => stored.id === id))
  if (unknown === undefined) {
    return found.filter(({ stored }) => ids.length === 0 || ids.includes(stored.id))
  }
  throw new UserError(
    `No memory with the id ${JSON.stringify(unknown)} needs cleaning. \`belay memory clean\` lists those that do.`,
  )
}

/** The lines that would change, as they would be afterwards, so that no secret is printed. */
function preview({ stored, cleaned }: Unclean): string[] {
  const before = new Set(stored.text.split('\n'))
  const changed = cleaned.text.split('\n').filter((line) => !before.has(line))
  const lines = changed.slice(0, MOST_LINES).map((line) => {
    const start = Math.max(0, line.indexOf(REDACTED) - LINE_LENGTH / 2)
    return clip(oneLine(line.slice(start)), LINE_LENGTH)
  })
  const scope = stored.project === USER_WIDE ? 'every project' : prettyProject(stored.project)
  return [
    `${oneLine(stored.id)}  ${paint('dim', `${stored.at.slice(0, 10)}  ${scope}`)}`,
    ...(lines.length > 0 ? lines : ['(in its details)']).map((line) => `  ${line}`),
  ]
}

async function confirm(amount: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false
  const answer = await choose(`Clean ${amount}? This cannot be undone.`, [
    { value: 'no', label: 'No' },
    { value: 'yes', label: 'Yes' },
  ])
  return answer === 'yes'
}
