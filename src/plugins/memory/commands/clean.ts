import { isDeepStrictEqual } from 'node:util'
import { UserError } from '../../../core/errors.ts'
import { clip, count, oneLine } from '../../../core/text.ts'
import { REDACTED } from '../../../store/secrets/spans.ts'
import type { Store } from '../../../store/store.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { canAsk, confirm } from '../../../terminal/ask.ts'
import { paint, print } from '../../../terminal/output.ts'
import { prettyProject } from '../../../terminal/project.ts'
import { eraseTraces } from '../erase.ts'
import { Memories } from '../memories.ts'
import { USER_WIDE } from '../memory.ts'
import { scrub } from '../scrub.ts'
import { findUnclean, type Unclean } from '../unclean.ts'

const MOST_LINES = 3
const LINE_LENGTH = 120

export function clean(ids: string[], { yes }: { yes?: boolean }): Promise<void> {
  return withStore(currentHome().root, async (store) => {
    const chosen = select(findUnclean(store).found, ids)
    if (chosen.length === 0) {
      if (yes) eraseTraces(store)
      return print('No memory holds a secret that Belay can recognise.')
    }
    for (const each of chosen) print(...preview(each))
    const amount = count(chosen.length, 'memory', 'memories')
    if (!yes && !(canAsk() && (await confirm(`Clean ${amount}? This cannot be undone.`)))) {
      return print(
        `Nothing changed. \`belay memory clean --yes\` cleans the ${amount}, or those that you name.`,
        '`belay memory show ID` prints one as it is stored.',
      )
    }
    let done = 0
    for (const each of chosen) if (replace(store, each)) done++
    eraseTraces(store)
    if (done < chosen.length) print('Some changed meanwhile. Run it again to review those.')
    print(
      `Cleaned ${count(done, 'memory', 'memories')}. Replace any real secret, since it may have been shown or synced.`,
    )
  })
}

function replace(store: Store, { stored, cleaned }: Unclean): boolean {
  const memories = new Memories(store, stored.project)
  const scrubbed = scrub(cleaned)
  return memories.database.transaction(() => {
    const isAsReviewed = isDeepStrictEqual(memories.find(stored.id), stored)
    if (isAsReviewed) memories.put(scrubbed)
    return isAsReviewed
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
