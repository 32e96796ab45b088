import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf, UserError } from '../../../core/errors.ts'
import { readText, writeAtomically } from '../../../system/files.ts'

const NAME = 'memory.md'

/** Lets the user revise a text, then saves it. If that fails, the user's draft is kept. */
export async function inEditor(text: string, save: (text: string) => Promise<void>): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR
  if (!editor) throw new UserError('Give the new text, --pin or --unpin, or set $EDITOR.')
  const folder = mkdtempSync(join(tmpdir(), 'belay-edit-'))
  const draft = join(folder, NAME)
  writeAtomically(draft, `${text}\n`)
  // Through a shell, since the variable may hold arguments.
  const { status } = spawnSync(`${editor} ${NAME}`, { cwd: folder, shell: true, stdio: 'inherit' })
  const revised = readText(draft)?.replace(/\r?\n$/, '') ?? ''
  try {
    if (status !== 0) throw new UserError(`\`${editor}\` failed, so nothing was changed.`)
    await save(revised)
  } catch (error) {
    if (revised !== text) throw new UserError(`${messageOf(error)} Your draft is in ${draft}.`)
    rmSync(folder, { recursive: true, force: true })
    throw error
  }
  rmSync(folder, { recursive: true, force: true })
}
