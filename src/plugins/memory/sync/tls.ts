// The driver reads `sslmode` as libpq does. This adds what it leaves out: libpq's default files,
// `sslrootcert=system`, and the modes that try with and without TLS.
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { type ConnectionOptions, rootCertificates } from 'node:tls'
import { parse } from 'pg-connection-string'
import { UserError } from '../../../core/errors.ts'
import { readText } from '../../../system/files.ts'

export type Tls = ConnectionOptions | false

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']
/** JDBC's and the driver's own spellings, as a value of `ssl` or `sslmode`. */
const OTHER_NAMES = new Map([
  ['true', 'require'],
  ['1', 'require'],
  ['no-verify', 'require'],
  ['false', 'disable'],
  ['0', 'disable'],
])
const DEFAULT_FILES = {
  sslrootcert: 'root.crt',
  sslcrl: 'root.crl',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
}
const MORE_AUTHORITIES = ['system_certs', 'extra_certs']
/** Where OpenSSL finds the system's authorities on Debian, on Red Hat, and on macOS and Alpine. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
]
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|::1|)$/i

export const TLS_PARAMETERS = [
  'ssl',
  'sslmode',
  'sslpassword',
  ...Object.keys(DEFAULT_FILES),
  ...MORE_AUTHORITIES,
]

/** The ways to connect, in the order in which to try them. */
export function tlsChoices(host: string, parameters: URLSearchParams): Tls[] {
  const mode = modeOf(host, parameters)
  const isSocket = host.startsWith('/')
  if (mode === 'disable' || isSocket) return [false]
  if (mode === 'allow') return [false, optionsOf('prefer', parameters)]
  const options = optionsOf(mode, parameters)
  return mode === 'prefer' ? [options, false] : [options]
}

function modeOf(host: string, parameters: URLSearchParams): string {
  const isSystem = parameters.get('sslrootcert') === 'system'
  const usual = THIS_MACHINE.test(host) ? 'prefer' : 'verify-full'
  const written = parameters.get('sslmode') || parameters.get('ssl')
  if (!written) return isSystem ? 'verify-full' : usual
  const mode = OTHER_NAMES.get(written) ?? written
  if (!MODES.includes(mode)) throw new UserError(`sslmode must be one of ${MODES.join(', ')}.`)
  if (!isSystem || mode === 'verify-full') return mode
  throw new UserError(
    'sslrootcert=system needs sslmode=verify-full, since anybody can get a certificate from a ' +
      'public authority. Use that mode, or give the file of your own authority.',
  )
}

function optionsOf(mode: string, parameters: URLSearchParams): ConnectionOptions {
  const { sslcrl, ...files } = filesOf(parameters)
  // psql refuses to verify without a file. The system's authorities vouch only for a name.
  const usesSystem = mode.startsWith('verify') && !files.sslrootcert
  const query = new URLSearchParams({ ...files, sslmode: usesSystem ? 'verify-full' : mode })
  const { ssl } = parse(`postgres://?${query}`, { useLibpqCompat: true })
  return {
    rejectUnauthorized: true,
    ...(ssl as ConnectionOptions),
    ...(usesSystem && { ca: systemAuthorities(parameters) }),
    crl: sslcrl && readFileSync(sslcrl),
    passphrase: parameters.get('sslpassword') ?? undefined,
  }
}

function filesOf(parameters: URLSearchParams): Record<string, string> {
  const folder =
    process.platform === 'win32'
      ? join(homedir(), 'AppData', 'Roaming', 'postgresql')
      : join(homedir(), '.postgresql')
  const files: Record<string, string> = {}
  for (const [name, file] of Object.entries(DEFAULT_FILES)) {
    const usual = join(folder, file)
    const path = parameters.get(name) || (existsSync(usual) ? usual : undefined)
    if (path && path !== 'system') files[name] = path
  }
  return files
}

function systemAuthorities(parameters: URLSearchParams): string[] {
  const named = MORE_AUTHORITIES.flatMap((name) => parameters.getAll(name))
  return [
    ...rootCertificates,
    ...[...SYSTEM_BUNDLES, ...named].flatMap((path) => readText(path) ?? []),
  ]
}
