import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { Address } from './address.ts'
import { tlsChoices } from './tls.ts'

beforeEach(() => {
  vi.stubEnv('HOME', join(tmpdir(), 'belay-no-such-home'))
  onTestFinished(() => void vi.unstubAllEnvs())
})

function tried(host: string, query: string, env = {}): string[] {
  const parameters = new Address(`postgres://ada@/shop?${query}`).resolved(env).parameters()
  return tlsChoices(host, parameters).map((tls) => {
    if (!tls) return 'plain'
    return tls.rejectUnauthorized ? 'verified' : 'encrypted'
  })
}

test.each([
  ['db.example.com', '', ['verified']],
  ['127.0.0.1.example.com', '', ['verified']],
  ['192.0.2.1', 'sslmode=require', ['encrypted']],
  ['192.0.2.1', 'sslmode=disable', ['plain']],
  ['192.0.2.1', 'sslmode=allow', ['plain', 'encrypted']],
  ['192.0.2.1', 'sslmode=prefer', ['encrypted', 'plain']],
  ['192.0.2.1', 'ssl=true', ['encrypted']],
  ['192.0.2.1', 'sslmode=verify-ca', ['verified']],
  ['192.0.2.1', 'sslrootcert=system', ['verified']],
  ['localhost', '', ['encrypted', 'plain']],
  ['::1', '', ['encrypted', 'plain']],
  ['/run/postgresql', 'sslmode=require', ['plain']],
])('%s with %j is tried %j', (host, query, expected) => {
  expect(tried(host, query)).toEqual(expected)
})

test('a variable can choose the mode, but cannot turn TLS off', () => {
  expect(tried('db.example.com', '', { PGSSLMODE: 'require' })).toEqual(['encrypted'])
  expect(tried('db.example.com', '', { PGSSLMODE: 'disable' })).toEqual(['verified'])
})

test('a resolved address needs no folder or variable, and resolves to itself', () => {
  const env = { PGUSER: 'bob', PGPASSWORD: 'a b+c@', PGHOST: '/run/postgresql' }
  const address = new Address('postgres://ada@/shop?sslrootcert=a+b.crt').resolved(env)
  expect(Object.fromEntries(address.parameters())).toEqual({
    sslrootcert: resolve('a+b.crt'),
    host: '/run/postgresql',
    password: 'a b+c@',
  })
  expect(new Address(address.reveal()).resolved({}).reveal()).toBe(address.reveal())
  expect(String(address)).toBe('postgres://ada@%2Frun%2Fpostgresql/shop')
})
