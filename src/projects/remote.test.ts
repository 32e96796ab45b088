import { expect, test } from 'vitest'
import { normaliseRemote } from './remote.ts'

test.for([
  'git@example.com:acme/shop.git',
  'example.com:/acme/shop',
  'ssh://git@example.com:2222/acme/shop.git',
  'https://example.com/Acme/Shop/',
  'https://ada:p@ss/word@example.com/acme/shop.git?token=x',
])('%s is the same project', (remote) => {
  expect(normaliseRemote(remote)).toBe('example.com/acme/shop')
})
