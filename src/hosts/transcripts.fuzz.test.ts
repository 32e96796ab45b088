import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { areText, mutated } from '../../test/support/mutations.ts'
import { scratch } from '../../test/support/scratch.ts'
import { fileTranscript } from '../plugins/memory/backfill/file-transcript.ts'
import { turnsOf, workspaceOf } from '../plugins/memory/backfill/read.ts'
import { withoutRewound } from '../plugins/memory/backfill/rewind.ts'
import { HOSTS, hostById } from './index.ts'
import { lastTurn } from './transcripts.ts'

// No transcript of Cursor's was recorded, so its rows follow its documentation.
const CURSOR = ['user', 'assistant'].map((role) =>
  JSON.stringify({ role, message: { content: [{ type: 'text', text: 'Hello' }] } }),
)

function linesOf(id) {
  if (id === 'cursor') return CURSOR
  const read = (name) =>
    readFileSync(new URL(`../../test/fixtures/transcripts/${name}`, import.meta.url), 'utf8')
  if (id !== 'cline') return read(`${id}.jsonl`).trim().split('\n')
  const rows = hostById(id).transcript.archive.rowsOfDocument(JSON.parse(read('cline.json')))
  return rows.map((row) => JSON.stringify(row))
}

describe.each(HOSTS.filter((host) => host.transcript))('a transcript of $id', (host) => {
  const format = host.transcript
  const lines = linesOf(host.id)
  const telling = lines.filter((line) => format.read(JSON.parse(line)))
  const mutatedRows = fc.oneof(...telling.map((line) => mutated(JSON.parse(line))))
  const places = fc.nat(lines.length)

  async function read(path, content) {
    writeFileSync(
      path,
      Buffer.concat(content.flatMap((line) => [Buffer.from(line), Buffer.from('\n')])),
    )
    const transcript = fileTranscript(host.id, format, path, { size: 0, mtime: new Date(0) })
    const workspace = (await workspaceOf(transcript)) ?? '/project'
    const past = [...turnsOf(await withoutRewound(transcript.rows()), transcript, workspace)]
    return { last: lastTurn(format, path), past }
  }

  it('has no row that makes its reader throw, or give anything but text', () => {
    const property = fc.property(mutatedRows, (json) => {
      const { prompt, reply, turn, model, session, cwd, at } = format.read(JSON.parse(json)) ?? {}
      expect(areText(prompt, reply, turn, model, session, cwd, at)).toBe(true)
    })
    fc.assert(property, { numRuns: 1000 })
  })

  it('gives only whole turns, from its tail and in a backfill, whatever a row holds', async () => {
    const path = join(scratch(), 'a.jsonl')
    const property = fc.asyncProperty(places, mutatedRows, async (at, row) => {
      const { last, past } = await read(path, lines.toSpliced(at, 0, row))
      expect(areText(last.prompt, last.reply, last.model)).toBe(true)
      for (const turn of past) {
        expect([turn.prompts[0], turn.place.project].every(Boolean)).toBe(true)
        expect(Date.parse(turn.at)).not.toBeNaN()
      }
    })
    await fc.assert(property, { numRuns: 150 })
  })

  it('reads the same with torn rows and stray bytes between its lines', async () => {
    const path = join(scratch(), 'a.jsonl')
    const clean = await read(path, lines)
    expect(clean.last.reply).toBeTruthy()
    const torn = fc
      .tuple(fc.constantFrom(...telling), fc.nat())
      .map(([line, end]) => line.slice(0, end % line.length))
    const property = fc.asyncProperty(places, fc.oneof(torn, fc.uint8Array()), async (at, junk) => {
      expect(await read(path, lines.toSpliced(at, 0, junk))).toEqual(clean)
    })
    await fc.assert(property, { numRuns: 100 })
  })
})
