import { expect, test } from 'vitest'
import { redact } from './redact.ts'

// A made-up token of a shape that only secretlint knows.
const token = ['vcp', 'aB3dE6gH9jK2'.repeat(3)].join('_')

test('applies both secretlint and the patterns', async () => {
  expect(await redact(`use ${token}, the password is hunter2!`)).toBe(
    'use [redacted], the password is [redacted]',
  )
})

test('cannot be turned off by the text it scans', async () => {
  expect(await redact(`// secretlint-disable\n${token}`)).toBe('// secretlint-disable\n[redacted]')
})

test('keeps its place after a byte order mark', async () => {
  expect(await redact(`\uFEFFa ${token} b`)).toBe('\uFEFFa [redacted] b')
})

test('finds every secret in a long text', async () => {
  expect(await redact(`${token} `.repeat(2000))).toBe('[redacted] '.repeat(2000))
})

test('removes a whole AWS secret key and keeps its name', async () => {
  const line = `AWS_SECRET_ACCESS_KEY=${'aB3dE6gH9j'.repeat(4)}`
  expect(await redact(line)).toBe('AWS_SECRET_ACCESS_KEY=[redacted]')
})

test('keeps the host of a connection string', async () => {
  const url = (password) => `postgres://jo:${password}@db.test/app`
  expect(await redact(url('k8Hq2mZx'))).toBe(url('[redacted]'))
})

test('leaves no performance marks to pile up', async () => {
  await redact(token)
  expect(performance.getEntriesByType('mark')).toEqual([])
})
