import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { rootCertificates } from 'node:tls'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { Cluster, hasPostgres, PASSWORD } from '../support/postgres.ts'

let plain: Cluster
let secure: Cluster
let authority: string

function member() {
  const box = sandbox()
  box.git(box.project, 'remote', 'add', 'origin', 'git@example.com:acme/shop.git')
  box.write('project/ca.crt', readFileSync(authority, 'utf8'))
  const setUp = (url, env = {}) => box.belay(['sync', 'setup', url], { env })
  /** As the server runs it: in another folder, and without the variables of the set-up. */
  const syncInBackground = async () => {
    await box.belay(['sync', 'background'], { cwd: box.home })
    return JSON.parse((await box.belay(['sync', 'status', '--json'])).stdout)
  }
  return { box, setUp, syncInBackground }
}

async function admin(cluster: Cluster) {
  const client = await cluster.connect()
  onTestFinished(() => client.end())
  return client
}

const byName = () => secure.url().replace('127.0.0.1', 'localhost')
const SYNCED = { failure: null, syncedAt: expect.any(String) }

describe.skipIf(!hasPostgres)('connecting', () => {
  beforeAll(async () => {
    plain = await new Cluster().create()
    secure = await new Cluster().create()
    authority = secure.useTls()
    const sql = await secure.connect()
    await sql.query('ALTER SYSTEM SET log_connections = on')
    await sql.query('SELECT pg_reload_conf()')
    await sql.end()
  })
  afterAll(() => {
    plain?.remove()
    secure?.remove()
  })

  test.each([
    ['', true],
    ['sslmode=disable', false],
    ['sslmode=allow', false],
    ['sslmode=prefer', true],
    ['sslmode=require&channel_binding=require', true],
    ['sslmode=verify-ca&sslrootcert=ca.crt', true],
    ['sslmode=verify-full&sslrootcert=ca.crt&host=localhost', true],
  ])('with %j works, also in the background (TLS: %j)', async (query, isEncrypted) => {
    const { setUp, syncInBackground } = member()
    expect(await setUp(`${secure.url()}?${query}`)).toMatchObject({ exitCode: 0, stderr: '' })
    expect(await syncInBackground()).toMatchObject(SYNCED)
    const admitted = readFileSync(secure.log, 'utf8').match(/connection authorized.*/g)
    expect(admitted?.at(-1)?.includes('SSL enabled')).toBe(isEncrypted)
  })

  test.each([
    ['sslmode=verify-full', 'NODE_EXTRA_CA_CERTS'],
    ['sslrootcert=system', 'SSL_CERT_FILE'],
    ['sslmode=verify-full', 'PGSSLROOTCERT'],
  ])('with %s trusts %s, also in the background', async (query, variable) => {
    const { setUp, syncInBackground } = member()
    const url = `${byName()}?${query}`
    expect((await setUp(url)).stderr).toContain('sslrootcert=FILE')
    expect(await setUp(url, { [variable]: 'ca.crt' })).toMatchObject({ exitCode: 0 })
    expect(await syncInBackground()).toMatchObject(SYNCED)
  })

  test('verifies against ~/.postgresql/root.crt, even for sslmode=require', async () => {
    const { box, setUp } = member()
    box.write('.postgresql/root.crt', readFileSync(authority, 'utf8'))
    expect(await setUp(`${byName()}?sslmode=verify-full`)).toMatchObject({ exitCode: 0 })
    box.write('.postgresql/root.crt', rootCertificates[0])
    expect((await setUp(`${byName()}?sslmode=require`)).stderr).toContain('sslrootcert=FILE')
  })

  test('takes the password from where psql does, also in the background', async () => {
    const { box, setUp, syncInBackground } = member()
    const url = plain.url().replace(`:${encodeURIComponent(PASSWORD)}`, '')
    expect((await setUp(url)).stderr).toContain('~/.pgpass')
    const passwordFile = (name) => {
      const path = box.write(name, `*:*:*:belay:${PASSWORD}\n`)
      chmodSync(path, 0o600)
      return path
    }
    const expectToWork = async (env) => {
      expect(await setUp(url, env)).toMatchObject({ exitCode: 0, stderr: '' })
      expect(await syncInBackground()).toMatchObject(SYNCED)
    }
    await expectToWork({ PGPASSWORD: PASSWORD })
    await expectToWork({ PGPASSFILE: passwordFile('passwords') })
    passwordFile('.pgpass')
    await expectToWork({})
  })

  test.each(['trust', 'password', 'scram-sha-256'])(
    'with channel_binding=require refuses a login by %s that is not bound to TLS',
    async (method) => {
      const sql = await admin(secure)
      const user = `by_${method.slice(0, 5)}`
      await sql.query(`CREATE ROLE ${user} LOGIN SUPERUSER PASSWORD 'letmein'`)
      const [{ hba_file: rules }] = (await sql.query('SHOW hba_file')).rows
      writeFileSync(rules, `host all ${user} 127.0.0.1/32 ${method}\n${readFileSync(rules)}`)
      await sql.query('SELECT pg_reload_conf()')
      const mode = method === 'scram-sha-256' ? 'disable' : 'require'
      const url = `${secure.url().replace(/\/\/.*@/, `//${user}:letmein@`)}?sslmode=${mode}`

      const { setUp } = member()
      expect(await setUp(`${url}&channel_binding=require`)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining('did not log in that way'),
      })
      expect(readFileSync(secure.log, 'utf8')).not.toContain(`identity="${user}"`)
      expect(await setUp(url)).toMatchObject({ exitCode: 0 })
    },
  )

  test('names a parameter that has no effect', async () => {
    const { stderr } = await member().setUp(`${secure.url()}?ssl_mode=verify-full`)
    expect(stderr).toContain('no effect: ssl_mode')
  })

  test('fails with the remedy that fits', async () => {
    const { setUp } = member()
    const sql = await admin(secure)
    await sql.query("CREATE ROLE guest LOGIN PASSWORD 'letmein'")
    await sql.query('CREATE DATABASE empty')
    await setUp(secure.url())
    const asGuest = (name) => secure.url(name).replace(/\/\/.*@/, '//guest:letmein@')
    const failures = [
      [`${plain.url()}?sslmode=require`, 'sslmode=disable'],
      [`${secure.url()}?sslmode=verify-full&sslrootcert=ca.crt`, 'Use the name'],
      [`${secure.url()}?sslmode=require&sslrootcert=system`, 'needs sslmode=verify-full'],
      [`${secure.url()}?sslmode=verify-ca&sslrootcert=none.crt`, 'Check the certificates'],
      [`${secure.url()}?sslmode=required`, 'must be one of'],
      [`${secure.url()}?channel_binding=required`, 'must be one of'],
      [secure.url('missing'), 'Create that database'],
      [asGuest('empty'), 'CREATE ON SCHEMA public'],
      [asGuest('postgres'), 'GRANT SELECT, INSERT, UPDATE'],
    ]
    for (const [url, remedy] of failures) {
      expect(await setUp(url)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining(remedy),
      })
    }

    await sql.query('GRANT SELECT, INSERT, UPDATE ON belay_projects, belay_records TO guest')
    const guest = member()
    await guest.box.belay(['memory', 'add', 'From a guest'])
    await guest.setUp(asGuest('postgres'))
    expect(await guest.syncInBackground()).toMatchObject(SYNCED)
  })
})
