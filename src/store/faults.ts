import { messageOf, UserError } from '../core/errors.ts'

const RESTORE = 'It is damaged: restore it from a backup or move it aside.'
export const CHECK_DISK = "Check its permissions, and its disk's free space."

/** Faults of the file, by SQLite's words: before Node 24, the driver gives a failed read no code. */
const FAULTS = [
  { words: /disk is full/, remedy: 'Its disk needs more free space.' },
  { words: /disk I\/O error|readonly database|unable to open database/, remedy: CHECK_DISK },
  {
    words: /image is malformed|malformed database|not a database|vtable constructor|corruption/,
    remedy: RESTORE,
  },
]

/** SQLite names neither the file nor a remedy. An error that has no remedy comes back as it is. */
export function explained(error: unknown, file: string, otherwise?: string): unknown {
  const remedy = FAULTS.find(({ words }) => words.test(messageOf(error)))?.remedy ?? otherwise
  if (!remedy) return error
  return new UserError(
    `${file} cannot be used (${messageOf(error)}) and is left as it is. ${remedy}`,
  )
}
