import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { recorder, SCOPE } from '../../../test/support/recorder.ts'
import { verify } from '../../sessions/read-trail.ts'
import { eraseTraces } from './erase.ts'
import { Memories } from './memories.ts'
import { splitTurn } from './memory.ts'
import { scrub } from './scrub.ts'
import { excerpt, search } from './search/index.ts'
import { fromLine, toLine } from './transfer/line.ts'
import { memoryOfTurn } from './turns.ts'

const prompt = 'Why does the zebracorn build print this?\n\n→ step 2 failed'
const reply = 'The quokkafish cache was stale, so the build now clears it.\n\n→ step 2 passes'
const project = SCOPE.projectId

describe('a turn whose prompt and reply have lines that start with an arrow', () => {
  test('is split where its prompt ends, also after an export', async () => {
    const memory = memoryOfTurn({ project, prompts: [prompt], reply })
    expect(memory.text).toBe(`${prompt}\n\n→ ${reply}`)
    expect(splitTurn(memory)).toEqual({ prompt, reply })
    expect(splitTurn(fromLine(toLine(memory), project))).toEqual({ prompt, reply })
  })

  test('keeps the start of its reply in an excerpt', async () => {
    const long = `${prompt} ${'and so on '.repeat(40)}`
    const memory = memoryOfTurn({ project, prompts: [long], reply })
    expect(excerpt(memory, '', 120)).toMatch(/^Why does.* → The quokkafish cache/)
  })
})

test.each([
  ['a version 1 turn', { text: 'Why?\n\n→ So.' }, { prompt: 'Why?', reply: 'So.' }],
  ['an edited turn', { text: 'Why?\n\n→ So.', promptLength: 9 }, { prompt: 'Why?', reply: 'So.' }],
  ['a turn with no sure boundary', { text: 'a\n\n→ b\n\n→ c' }, { prompt: 'a\n\n→ b\n\n→ c' }],
  ['a note', { kind: 'note', text: 'a\n\n→ b' }, { prompt: 'a\n\n→ b' }],
])('splits %s', (_, memory, parts) => {
  expect(splitTurn({ kind: 'turn', ...memory })).toEqual(parts)
})

describe("a captured turn's text in the record", () => {
  async function captured() {
    const { home, store, record, sessions } = recorder()
    const memories = new Memories(store, project)
    const memory = memoryOfTurn({ project, prompts: [prompt], reply })
    async function capture() {
      const { result: status } = memories.insert(memory)
      await record('prompt', { prompt })
      await record('post-tool', { command: 'make' })
      const entries = [{ type: 'CAPTURED', by: 'memory', status, memories: [memory.id] }]
      await record('turn-end', { reply }, { entries })
    }
    await record('prompt', { prompt: 'A quokkafish request that was interrupted' })
    await capture()
    await capture()
    await record('prompt', { prompt: 'Something else' })
    const texts = async () => (await sessions.entries()).flatMap(({ text }) => text ?? [])
    return { home, store, memories, memory, capture, texts }
  }

  test.each(
    Object.entries({
      forgotten: (memories, { id }) => memories.forget([id]),
      edited: (memories, { id }) => memories.update(id, { text: 'Clear the cache.' }),
      'forgotten by a teammate': (memories, { id, fingerprint }) =>
        memories.applyDelete(id, fingerprint),
      'edited by a teammate': async (memories, { id }) =>
        memories.put(scrub({ project, id, kind: 'turn', text: 'Clear the cache.' })),
    }),
  )('is erased when its memory is %s, and the trail still verifies', async (_, change) => {
    const { home, store, memories, memory, texts } = await captured()
    await change(memories, memory)
    expect(await texts()).toEqual(['Something else'])
    expect(verify(store)).toMatchObject({ ok: true, entries: 2 })

    eraseTraces(store)
    const files = readdirSync(home.root).filter((name) => /^events\.db(-wal)?$/.test(name))
    const bytes = files.map((name) => readFileSync(join(home.root, name), 'latin1')).join()
    expect(bytes).toContain('Something else')
    expect(bytes).not.toMatch(/zebracorn|quokkafish/)
  })

  test('stays when its memory is pinned', async () => {
    const { memories, memory, texts } = await captured()
    await memories.update(memory.id, { pinned: true })
    expect(await texts()).toEqual([
      expect.any(String),
      prompt,
      reply,
      prompt,
      reply,
      'Something else',
    ])
  })

  test('does not come back when a forgotten turn is repeated', async () => {
    const { memories, memory, capture, texts } = await captured()
    memories.forget([memory.id])
    await capture()
    expect(await texts()).toEqual(['Something else'])
  })
})

// The first shape leaves a moved row's copy in a page, and the second becomes a key of the index.
test.each(['zq#xv', 'zqxv#'])('no forgotten word like %s stays in a large store', async (shape) => {
  const { home, store } = recorder()
  const memories = new Memories(store, project)
  const wordOf = (number) => shape.replace('#', number.toString(36).padStart(3, '0'))
  const numbers = Array.from({ length: 3000 }, (_, number) => number)
  const notes = numbers.map((number) =>
    scrub({ project, id: `${number}`, text: `note ${wordOf(number)}` }),
  )
  memories.database.transaction(() => notes.map((note) => memories.insert(note)))
  const forgotten = numbers.filter((number) => number % 4 !== 0)
  memories.forget(forgotten.map(String))
  eraseTraces(store)
  const files = readdirSync(home.root).filter((name) => name.startsWith('memory.db'))
  const bytes = files.map((name) => readFileSync(join(home.root, name), 'latin1')).join()
  expect(bytes).toContain(wordOf(4))
  expect(forgotten.map(wordOf).filter((word) => bytes.includes(word))).toEqual([])
  expect(search(memories, wordOf(4), { limit: 1 })).toMatchObject([{ memory: { id: '4' } }])
})
