// The digests of what each session was told in private. They are in files, which no lock can hold up.

import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { SessionKey } from '../core/sessions.ts'
import { DAY_MS } from '../core/time.ts'
import { privatePhrases, withoutEchoes } from '../store/secrets/echoes.ts'
import type { Store } from '../store/store.ts'
import { entriesIn, makePrivateDirectory, PRIVATE_FILE, readText } from '../system/files.ts'

const KEPT_MS = 30 * DAY_MS

function fileOf(store: Store, { host, session }: SessionKey): string {
  const name = createHash('sha256').update(`${host} ${session}`).digest('hex').slice(0, 24)
  return join(store.root, 'private', name)
}

export function notePrivatePhrases(store: Store, key: SessionKey, prompt: string): void {
  const digests = privatePhrases(prompt)
  if (digests.length === 0) return
  const file = fileOf(store, key)
  const folder = dirname(file)
  makePrivateDirectory(folder)
  appendFileSync(file, `${digests.join('\n')}\n`, { mode: PRIVATE_FILE })
  for (const { name } of entriesIn(folder)) {
    const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (changed < Date.now() - KEPT_MS) rmSync(join(folder, name), { force: true })
  }
}

/** A function that takes out of a text what this session was told in private. */
export function echoRemover(store: Store, key: SessionKey): (text: string) => string {
  const file = fileOf(store, key)
  const digests = new Set(existsSync(file) ? readText(file)?.split('\n') : [])
  return (text) => withoutEchoes(text, digests)
}
