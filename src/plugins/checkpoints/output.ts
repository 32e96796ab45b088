// Git ignores what a build makes, but people also keep work of their own in such folders.
import { basename } from 'node:path'
import { entriesIn } from '../../system/files.ts'
import { isJunk, isOutputFolder } from '../../system/generated.ts'
import { isIrreplaceable } from '../guard/state/file-kinds.ts'

/** These are named like output, and as often hold notes, results and scripts. */
const SCRATCH_FOLDERS = ['out', 'tmp']
const DOCUMENT = /\.(md|org|docx?|od[st]|xlsx?|pptx?|[ct]sv|ipynb|sql|sqlite3?|db|patch|diff)$/i
const SHIPPED_DOCUMENT = /^(readme|licen[cs]e|changelog|notice)\b/i
const BACKUP = /\.(bak|orig)$/

/** Whether an ignored folder shows no sign of anything but a build's products. */
export function isOnlyOutput(folder: string): boolean {
  if (!isOutputFolder(folder) || SCRATCH_FOLDERS.includes(basename(folder))) return false
  return !entriesIn(folder).some(({ name }) => isHandMade(name))
}

/** Whether nobody would miss an ignored file of this name. */
export function isLitter(name: string): boolean {
  return isJunk(name) && !BACKUP.test(name)
}

function isHandMade(name: string): boolean {
  return isIrreplaceable(name) || (DOCUMENT.test(name) && !SHIPPED_DOCUMENT.test(name))
}
