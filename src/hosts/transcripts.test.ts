import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { hostById } from './index.ts'
import { isAttended, lastTurn } from './transcripts.ts'

const recorded = (id) =>
  readFileSync(new URL(`../../test/fixtures/transcripts/${id}.jsonl`, import.meta.url), 'utf8')
const saved = (content) => join(scratch({ transcript: content }), 'transcript')

describe.each([
  ['claude-code', { reply: 'The background task finished.', origin: 'automated' }],
  ['codex', { prompt: 'Make two marker files.', reply: 'Really done.' }],
])('a transcript of %s', (id, turn) => {
  const format = hostById(id).transcript
  const whole = recorded(id)
  const filler = `${JSON.stringify({ padding: 'x'.repeat(5 * 1024 * 1024) })}\n`

  it.each([
    ['as recorded', whole],
    ['with a torn last line', `${whole}{"type":"user","item":{"type":"UserMessage","te`],
    ['with CRLF and blank lines', whole.replaceAll('\n', '\r\n\r\n')],
    ['after a long history', filler + whole],
  ])('gives its last turn %s', (_, content) => {
    expect(lastTurn(format, saved(content))).toMatchObject(turn)
  })

  it('is not searched beyond its tail', () => {
    expect(lastTurn(format, saved(whole + filler))).toEqual({})
  })

  it('gives nothing while it lags behind the turn', () => {
    expect(lastTurn(format, saved(whole), 'a later turn')).toEqual({})
  })

  it('gives nothing when it is missing, empty or a folder', () => {
    for (const path of [join(scratch(), 'missing'), saved(''), scratch()]) {
      expect(lastTurn(format, path)).toEqual({})
    }
  })
})

it('tells whether a person is at Codex, where the transcript says', () => {
  const format = hostById('codex').transcript
  const terminal = JSON.stringify({ type: 'session_meta', payload: { originator: 'codex-tui' } })
  expect(isAttended(format, saved(recorded('codex')))).toBe(false)
  expect(isAttended(format, saved(terminal))).toBe(true)
  expect(isAttended(format, saved(''))).toBeUndefined()
})
