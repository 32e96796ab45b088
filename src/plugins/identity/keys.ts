import {
  P256PrivateKey,
  P256PrivateKeyExportable,
  type PrivateKey,
  parsePrivateMultikey,
} from '@atcute/crypto'
import type { Database } from '../../store/database.ts'

export async function newKey(): Promise<{ signer: PrivateKey; secret: string }> {
  const signer = await P256PrivateKeyExportable.createKeypair()
  return { signer, secret: await signer.exportPrivateKey('multikey') }
}

export function signerOf(secret: string): Promise<PrivateKey> {
  return P256PrivateKey.importRaw(parsePrivateMultikey(secret).privateKeyBytes)
}

const devices = new WeakMap<Database, PrivateKey>()

/** This device's key, made when it is first needed. */
export async function deviceKey(database: Database): Promise<PrivateKey> {
  const known = devices.get(database)
  if (known) return known
  const stored = database.get<{ secret: string }>('SELECT secret FROM device')
  if (stored) devices.set(database, await signerOf(stored.secret))
  else database.run('INSERT OR IGNORE INTO device VALUES (1, ?)', (await newKey()).secret)
  return await deviceKey(database)
}
