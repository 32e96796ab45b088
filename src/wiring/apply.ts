import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { UserError } from '../core/errors.ts'
import { writeAtomically } from '../system/files.ts'
import { dropWholeCopy, encodeBackup } from './backup.ts'
import type { FileChange } from './plan.ts'
import { assertWritable, explainFileErrors, readMode, readSettingsFile } from './settings-file.ts'

function assertUnchanged({ file, before }: FileChange): void {
  if (readSettingsFile(file) === before) return
  throw new UserError(`${file} changed while Belay was preparing its edit. Run the command again.`)
}

function write(change: FileChange): void {
  const { file, target, after } = change
  // A running host may have saved its settings while the earlier files were written.
  assertUnchanged(change)
  explainFileErrors('write', file, () => {
    if (after === null) rmSync(target)
    else writeAtomically(target, after, readMode(target))
  })
}

function removeIfEmpty(folder: string): void {
  explainFileErrors('remove', folder, () => {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
  })
}

const isEdit = ({ action }: FileChange): boolean => action !== 'keep'

/** Throws if a file cannot be written, or has changed since the plan was made. */
export function assertApplicable(changes: FileChange[]): void {
  for (const change of changes.filter(isEdit)) {
    assertUnchanged(change)
    assertWritable(change.file, change.target)
  }
}

/** Checks every file and saves every backup before it changes the first file. */
export function applyChanges(changes: FileChange[]): void {
  assertApplicable(changes)
  const edits = changes.filter(isEdit)
  for (const { backup, backupFile } of edits) {
    if (!backup) continue
    explainFileErrors('write', backupFile, () => writeAtomically(backupFile, encodeBackup(backup)))
  }
  for (const change of edits) write(change)
  for (const { backupFile } of changes) {
    explainFileErrors('write', backupFile, () => dropWholeCopy(backupFile))
  }

  const folders = changes.flatMap(({ foldersToRemove }) => foldersToRemove)
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) removeIfEmpty(folder)
  for (const { backup, backupFile } of changes) {
    if (backup !== null) continue
    explainFileErrors('remove', backupFile, () => rmSync(backupFile, { force: true }))
  }
}
