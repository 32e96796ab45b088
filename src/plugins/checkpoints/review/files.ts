// What a call did to each file, with the bytes from before and after it.
import { UserError } from '../../../core/errors.ts'
import { hasCopy, readCopy, sizeOfCopy } from '../copies.ts'
import { isRefChange } from '../refs.ts'
import { notableChanges } from '../undo/choose.ts'
import type { NetChange } from '../undo/plan.ts'
import { nameOf, viewRefs, withoutImpliedFolders } from '../undo/view.ts'
import { isFolder, type Version, whyNoCopy } from '../version.ts'
import type { Located } from './calls.ts'

export interface ChangedFile {
  /** Relative to the top of the checkout, unless it is outside. */
  name: string
  action: 'added' | 'changed' | 'deleted'
}

/** Empty bytes where there was no file. They are the user's own, secrets and all. */
export type Copies = { path: string } & ({ before: Buffer; after: Buffer } | { missing: string })

export function listChanged({ tree, call }: Located): { files: ChangedFile[]; refs: string[] } {
  const changes = notableChanges(tree, call)
  const files = withoutImpliedFolders(changes.filter((change) => !isRefChange(change)))
  return {
    files: files.map((change) => ({ name: nameOf(tree, change), action: actionOf(change) })),
    refs: viewRefs(tree, changes),
  }
}

/** Both versions of a file that the call changed, or why they cannot be had. */
export function readCopies({ tree, call }: Located, name: string, mostBytes: number): Copies {
  const { database } = tree
  const change = notableChanges(tree, call).find((each) => nameOf(tree, each) === name)
  if (!change) throw new UserError(`That call did not change ${JSON.stringify(name)}.`)

  function obstacleTo(version: Version | undefined): string | undefined {
    if (!version) return undefined
    if (!hasCopy(database, version)) return `It was not copied, because ${whyNoCopy(version)}.`
    if (isFolder(version)) return 'It is a folder.'
    return sizeOfCopy(database, version) > mostBytes ? 'It is too large to show.' : undefined
  }
  const read = (version?: Version): Buffer => (version ? readCopy(database, version) : Buffer.of())

  const { path, before, after } = change
  const missing = obstacleTo(before) ?? obstacleTo(after)
  return missing ? { path, missing } : { path, before: read(before), after: read(after) }
}

function actionOf({ before, after }: NetChange): ChangedFile['action'] {
  if (!before) return 'added'
  return after ? 'changed' : 'deleted'
}
