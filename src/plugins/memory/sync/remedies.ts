import { errorCodeOf, messageOf, UserError } from '../../../core/errors.ts'
import { clip, oneLine } from '../../../core/text.ts'
import type { Address } from './address.ts'

/** In the driver's words. */
export const NO_TLS = 'The server does not support SSL connections'
export const NO_PASSWORD = 'the server wants a password'

const SET_UP = 'run `belay sync setup URL`'

/** Each is matched against an error's code and then its message. The first that fits is used. */
const REMEDIES: [RegExp, string][] = [
  [
    new RegExp(`^28P01|${NO_PASSWORD}`),
    `Put the right user and password in the URL or in ~/.pgpass, and ${SET_UP}.`,
  ],
  [
    /^28000/,
    'Check the user and any client certificate, or have the administrator admit this machine ' +
      'in pg_hba.conf.',
  ],
  [/^3D000/, `Create that database, or ${SET_UP} with the name of another.`],
  [
    /^42501.*schema|^3F000/,
    'The first set-up creates two tables. Have the owner of the database run it, or run ' +
      '`GRANT USAGE, CREATE ON SCHEMA public TO your_user`.',
  ],
  [/^42501.*database/, 'Have its owner run `GRANT CONNECT ON DATABASE its_name TO your_user`.'],
  [
    /^42501/,
    'Have the owner of the tables run ' +
      '`GRANT SELECT, INSERT, UPDATE ON belay_projects, belay_records TO your_user`.',
  ],
  [/^25006/, `This server is read-only, so ${SET_UP} with the address of the primary.`],
  [
    new RegExp(NO_TLS),
    `Turn on TLS there. To send memories unencrypted instead, ${SET_UP} with sslmode=disable.`,
  ],
  [
    /^ERR_TLS_CERT_ALTNAME_INVALID/,
    `Use the name on the server's certificate as the host, or sslmode=verify-ca, and ${SET_UP}.`,
  ],
  [
    /^CERT_(HAS_EXPIRED|NOT_YET_VALID|REVOKED)/,
    "Check this machine's clock, or have the server's certificate renewed.",
  ],
  [
    /^(UNABLE_TO_|\w*SELF_SIGNED|CERT_)/,
    `Get the certificate of the server's authority, and ${SET_UP} with sslrootcert=FILE. ` +
      'With sslmode=require instead, Belay encrypts and does not check who the server is.',
  ],
  [
    /^(ENOENT|EACCES|EISDIR) .*\b(open|read)\b|^ERR_OSSL/,
    `Check the certificates and the key that the URL names, and ${SET_UP}.`,
  ],
]
const USUAL_REMEDY = `Check that the database is up and can be reached, or ${SET_UP} with another URL.`

/** Runs `work`, and gives any failure of the database or its driver a remedy. */
export async function explained<Result>(
  address: Address,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof UserError) throw error
    const code = String(errorCodeOf(error))
    const cause = oneLine(address.withoutPassword(messageOf(error) || code))
    const [, remedy] = REMEDIES.find(([sign]) => sign.test(`${code} ${messageOf(error)}`)) ?? []
    throw new UserError(
      `Sync with ${address} failed: ${clip(cause, 300)}. Nothing is lost. ${remedy ?? USUAL_REMEDY}`,
      { cause: error },
    )
  }
}
