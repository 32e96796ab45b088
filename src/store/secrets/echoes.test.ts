import { expect, test } from 'vitest'
import { privatePhrases, withoutEchoes } from './echoes.ts'

test.each([
  ['log in with <private>swordfish</private>', 'Used `Swordfish`.', 'Used `[redacted]`.'],
  ['use <private>a9;b7!c2</private>', 'a9;b7!c2 works', '[redacted] works'],
  [
    '<private>I owe the bank 90000 as of May</private> help',
    'So 90000 in all',
    'So [redacted] in all',
  ],
  ['<private>we will lay off the team</private> ok', 'To lay off the rest', 'To [redacted] rest'],
  ['问 <private>张伟</private>', '已通知张伟了', '已通知[redacted]了'],
  ['fix billing <private>billing</private>', 'billing is fixed', 'billing is fixed'],
  ['nothing private', 'nothing private', 'nothing private'],
])('after %j', (prompt, reply, kept) => {
  expect(withoutEchoes(reply, new Set(privatePhrases(prompt)))).toBe(kept)
})
