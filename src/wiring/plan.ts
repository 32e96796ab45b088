import type { TablePlace, Wire } from '../core/wiring.ts'
import { type Backup, backupPath, digest, readBackup } from './backup.ts'
import { type FileWires, withoutRecords, withoutWires, withWires } from './content.ts'
import { type Content, isAmong } from './format.ts'
import {
  explainFileErrors,
  missingFolders,
  readSettingsFile,
  resolveTarget,
} from './settings-file.ts'

export interface FileChange {
  file: string
  action: 'create' | 'update' | 'remove' | 'keep'
  /** `file` with its links resolved. */
  target: string
  before: Content
  after: Content
  backupFile: string
  /** The backup to save, null to delete it, or undefined to leave it as it is. */
  backup: Backup | null | undefined
  /** Folders that wiring created, to remove if they end up empty. */
  foldersToRemove: string[]
}

/** Two paths to one file must share one change, or the second write would undo the first. */
function groupByTarget(wires: Wire[]): [string, FileWires][] {
  const groups = new Map<string, FileWires>()
  for (const wire of wires) {
    const target = explainFileErrors('read', wire.file, () => resolveTarget(wire.file))
    const group = groups.get(target)
    if (group) group.push(wire)
    else groups.set(target, [wire])
  }
  return [...groups]
}

function chooseAction(before: Content, after: Content): FileChange['action'] {
  if (before === after) return 'keep'
  if (before === null) return 'create'
  return after === null ? 'remove' : 'update'
}

function withEarlierWires(wires: FileWires, backup: Backup | undefined): FileWires {
  const earlier = backup?.wires.filter((old) => !isAmong(wires, old))
  return [...wires, ...(earlier ?? [])]
}

/** The file without Belay: the backup if the file is as Belay left it, or else an edited copy. */
function recoverOriginal(content: Content, wires: FileWires, backup: Backup): Content {
  if (content !== null && digest(content) === backup.wired) return backup.original
  return withoutWires(content, withEarlierWires(wires, backup), backup.original)
}

/**
 * What adding the wires, and taking out the `withdrawn` ones, would change. Reads only, and throws
 * if any file cannot be edited.
 */
export function planWiring(wires: Wire[], backups: string, withdrawn: Wire[] = []): FileChange[] {
  const wanted = new Map(groupByTarget(wires))
  const unwanted = new Map(groupByTarget(withdrawn))
  const emptied = [...unwanted].flatMap(([target, group]) => (wanted.has(target) ? [] : group))
  return [
    ...[...wanted].map(([target, group]) => planFile(target, group, backups, unwanted.get(target))),
    ...planUnwiring(emptied, backups),
  ]
}

function planFile(
  target: string,
  wires: FileWires,
  backups: string,
  withdrawn?: FileWires,
): FileChange {
  const { file } = wires[0]
  const before = readSettingsFile(file)
  const backupFile = backupPath(backups, target)
  const earlier = readBackup(backupFile, before)
  const rest = withdrawn ? withoutWires(before, withdrawn, earlier?.original) : before
  const after = withWires(rest, wires)
  const action = chooseAction(before, after)
  const change = { file, action, target, before, after, backupFile, foldersToRemove: [] }
  if (action === 'keep') return { ...change, backup: undefined }

  const backup: Backup = {
    original: earlier
      ? recoverOriginal(before, wires, earlier)
      : withoutWires(before, wires, before),
    wired: digest(after),
    wires: withEarlierWires(wires, earlier).filter((wire) => !isAmong(withdrawn ?? [], wire)),
    createdFolders: [...new Set([...missingFolders(target), ...(earlier?.createdFolders ?? [])])],
  }
  return { ...change, backup }
}

/** What removing the wires would change. Reads only, and throws if any file cannot be edited. */
export function planUnwiring(
  wires: Wire[],
  backups: string,
  records: TablePlace[] = [],
): FileChange[] {
  return groupByTarget(wires).map(([target, group]) => {
    const { file } = group[0]
    const before = readSettingsFile(file)
    const backupFile = backupPath(backups, target)
    const backup = readBackup(backupFile, before)
    const unwired = backup ? recoverOriginal(before, group, backup) : withoutWires(before, group)
    const ownRecords = records.filter((record) => record.file === file)
    const after = withoutRecords(unwired, ownRecords, backup?.original)
    const action = chooseAction(before, after)
    const foldersToRemove = backup?.createdFolders ?? []
    return { file, action, target, before, after, backupFile, backup: null, foldersToRemove }
  })
}

/** Outdated wires count as `partial`. Throws, as planning does, if a file cannot be edited. */
export function wiringState(wires: Wire[]): 'wired' | 'partial' | 'absent' {
  const files = groupByTarget(wires).map(([, group]) => ({
    group,
    content: readSettingsFile(group[0].file),
  }))
  if (files.every(({ group, content }) => withWires(content, group) === content)) return 'wired'
  const isAbsent = files.every(
    ({ group, content }) => withoutWires(content, group, content) === content,
  )
  return isAbsent ? 'absent' : 'partial'
}
