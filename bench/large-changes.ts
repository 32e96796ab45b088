import { constants } from 'node:fs'
import { join } from 'node:path'
import { closeCall, openCall } from '../src/plugins/checkpoints/calls.ts'
import { addChange } from '../src/plugins/checkpoints/changes.ts'
import { checkpointsOf } from '../src/plugins/checkpoints/context.ts'
import { saveCopy } from '../src/plugins/checkpoints/copies.ts'
import { type Tree, withTree } from '../src/plugins/checkpoints/tree.ts'
import { hashOf, type Version } from '../src/plugins/checkpoints/version.ts'
import { recordDatabase } from '../src/sessions/tables.ts'
import type { Store } from '../src/store/store.ts'
import { homeAt } from '../src/system/home.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { addEvent } from './audit.ts'

export const EDITED_FILE = 'cart.ts'

const CALLS = 10_000
const LINES = 3000

/** The session `long` begins with calls that each change one line in a hundred, and back again. */
export async function fillChanges(store: Store, box: Sandbox): Promise<void> {
  const context = checkpointsOf({ home: homeAt(box.belayHome), store })
  const key = { host: 'codex', session: 'long' }
  const details = { tool: 'Bash', command: 'make tidy' }
  await withTree(context, box.repository('edited'), async (tree) => {
    const path = join(tree.root, EDITED_FILE)
    const versions = [saveVersion(tree, 'price'), saveVersion(tree, 'cost')]
    for (let index = 0; index < CALLS; index++) {
      const event = { name: 'post-tool', ...key, project: box.project }
      const request = addEvent(recordDatabase(store), event, [
        { type: 'CALL', details },
        { type: 'RESULT', trailType: 'ACTION', details },
      ])
      const id = await openCall(tree, {
        kind: 'agent',
        ...key,
        request,
        isWholeTree: true,
        paths: [],
      })
      addChange(tree, { path, before: versions[index % 2], after: versions[(index + 1) % 2] })
      await closeCall(tree, id, true)
    }
  })
}

function saveVersion({ database }: Tree, word: string): Version {
  const lineAt = (index: number): string =>
    `export const total${index} = sum(items, '${index % 100 === 0 ? word : 'amount'}')\n`
  const bytes = Buffer.from(Array.from({ length: LINES }, (_, index) => lineAt(index)).join(''))
  const content = hashOf(bytes)
  saveCopy(database, content, bytes)
  return { mode: constants.S_IFREG | 0o644, content }
}
