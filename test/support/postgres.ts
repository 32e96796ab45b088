import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import {
  appendFileSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'

const DEBIAN = '/usr/lib/postgresql'
const PROGRAMS = (existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
  .map((version) => join(DEBIAN, version, 'bin'))
  .find((folder) => existsSync(join(folder, 'initdb')))

export const hasPostgres = PROGRAMS !== undefined
export const PASSWORD = 'tr0ub4dor/horse'

/** PostgreSQL refuses to run as root. */
function owner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']))
  return { uid: id('-u'), gid: id('-g') }
}

/** A scratch PostgreSQL on loopback. */
export class Cluster {
  readonly #root = mkdtempSync(join(tmpdir(), 'belay-pg-'))
  readonly #owner = owner()
  readonly log = join(this.#root, 'log')
  #port = 0

  async create(): Promise<this> {
    const probe = createServer().listen(0, '127.0.0.1')
    await once(probe, 'listening')
    this.#port = (probe.address() as AddressInfo).port
    await once(probe.close(), 'close')
    if (this.#owner) chownSync(this.#root, this.#owner.uid, this.#owner.gid)
    writeFileSync(join(this.#root, 'password'), PASSWORD)
    this.#run(
      'initdb',
      '-U',
      'belay',
      '-A',
      'scram-sha-256',
      '--pwfile=password',
      '-E',
      'UTF8',
      '-N',
    )
    this.start()
    return this
  }

  /** Turns TLS on, with a certificate for `localhost` alone, and returns its authority's file. */
  useTls(): string {
    const certify = (name: string, ...args: string[]): void => {
      const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes']
      const files = ['-keyout', `data/${name}.key`, '-out', `data/${name}.crt`]
      const options = { cwd: this.#root, stdio: 'pipe', ...this.#owner } as const
      execFileSync('openssl', ['req', '-x509', ...key, ...files, ...args], options)
    }
    certify('authority', '-subj', '/CN=Test authority')
    const signer = ['-CA', 'data/authority.crt', '-CAkey', 'data/authority.key']
    certify('server', '-subj', '/CN=localhost', ...signer)
    appendFileSync(join(this.#root, 'data/postgresql.conf'), 'ssl = on\n')
    this.crash()
    this.start()
    return join(this.#root, 'data/authority.crt')
  }

  /** Dumps a database, and returns what restores it. */
  backUp(database: string): () => void {
    const [file, target] = [`${randomUUID()}.dump`, `--dbname=${this.url(database)}`]
    this.#run('pg_dump', target, '--format=custom', '--file', file)
    return () => this.#run('pg_restore', target, '--clean', '--single-transaction', file)
  }

  url(database = 'postgres'): string {
    return `postgres://belay:${encodeURIComponent(PASSWORD)}@127.0.0.1:${this.#port}/${database}`
  }

  async connect(database?: string): Promise<pg.Client> {
    const client = new pg.Client(this.url(database)).on('error', () => undefined)
    await client.connect()
    return client
  }

  start(): void {
    const options = `-h 127.0.0.1 -p ${this.#port} -k ''`
    this.#run('pg_ctl', 'start', '--wait', '-l', this.log, '-o', options)
  }

  /** As in a power cut: no checkpoint, and no goodbye to clients. */
  crash(): void {
    this.#run('pg_ctl', 'stop', '--wait', '--mode=immediate')
  }

  remove(): void {
    if (existsSync(join(this.#root, 'data/postmaster.pid'))) this.crash()
    rmSync(this.#root, { recursive: true, force: true })
  }

  #run(program: string, ...args: string[]): void {
    const env = { PGDATA: join(this.#root, 'data') }
    execFileSync(join(PROGRAMS ?? '', program), args, { cwd: this.#root, env, ...this.#owner })
  }
}
