import { randomUUID } from 'node:crypto'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { Memories } from '../src/plugins/memory/memories.ts'
import { Store } from '../src/store/store.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { interleave, median, percentile } from './measure.ts'
import { type CodingSet, codingSet, HAS_DATA, NO_DATA, unrelated } from './recall-data.ts'
import { fill } from './recall-ranking.ts'
import { heading, report, skipped } from './report.ts'
import { inSandbox, payloadOf, registered } from './setup.ts'

const CROWD = 10_000
const WORDS_IN_MEMORY = 60
const LATENCY_TARGETS = [
  { size: 10_000, atMost: 20 },
  { size: 100_000, atMost: 80 },
]

export async function silence(): Promise<void> {
  for (const name of ['coding', 'coding-held-out']) {
    heading(`Through the prompt hook: ${name}.json (model-labelled)`)
    const set = codingSet(name)
    await inSandbox([claudeCode], async (box) => {
      await box.warm()
      await capture(box, set)
      await withMemories(box, async (memories) => {
        const alone = await ask(box, memories, set)
        report('found', alone.found, '%', { atLeast: 70 })
        report('injected when nothing is relevant', alone.injected, '%', { atMost: 10 })
        if (!HAS_DATA) return skipped('among unrelated memories', NO_DATA)
        await fill(memories, unrelated(CROWD, WORDS_IN_MEMORY, 1))
        const crowded = await ask(box, memories, set)
        report('among 10,000 unrelated in the same project: found', crowded.found, '%')
        report('  injected when nothing is relevant', crowded.injected, '%', { atMost: 10 })
      })
    })
  }
}

export async function latency(): Promise<void> {
  heading('A prompt event of 200 words, warm')
  if (!HAS_DATA) return skipped('latency', NO_DATA)
  const prompts = unrelated(200, 200, 2)
  for (const { size, atMost } of LATENCY_TARGETS) {
    await inSandbox([claudeCode], async (box) => {
      const lines = unrelated(size, WORDS_IN_MEMORY, 1)
      const started = performance.now()
      await withMemories(box, (memories) => fill(memories, lines))
      const seconds = (performance.now() - started) / 1000
      report(`${size} memories: scrubbed, stored and indexed`, seconds, 's', { atMost: 60 })

      await box.warm()
      let sent = 0
      const prompt = registered(box, claudeCode, 'prompt', () =>
        payloadOf(box, claudeCode, 'prompt', { prompt: prompts[sent++]?.text }),
      )
      const times = interleave({ prompt }, prompts.length).prompt
      report('  median', median(times), 'ms')
      report('  p95', percentile(times, 0.95), 'ms', { atMost })
    })
  }
}

async function withMemories(box: Sandbox, work: (memories: Memories) => unknown): Promise<void> {
  const store = new Store(box.belayHome)
  try {
    await work(new Memories(store, box.project))
  } finally {
    store.close()
  }
}

async function capture(box: Sandbox, { turns }: CodingSet): Promise<void> {
  for (const { id: turn, session, prompt, reply } of turns) {
    const sketch = { turn, session, prompt, reply }
    await box.send('claude-code', 'UserPromptSubmit', payloadOf(box, claudeCode, 'prompt', sketch))
    await box.send('claude-code', 'Stop', payloadOf(box, claudeCode, 'turn-end', sketch))
  }
}

/** In per cent: of the prompts with a relevant turn, and of those without. */
async function ask(
  box: Sandbox,
  memories: Memories,
  { turns, prompts }: CodingSet,
): Promise<{ found: number; injected: number }> {
  const captured = memories.list({ limit: turns.length, kind: 'turn' })
  const hits = { found: 0, injected: 0 }
  for (const { text, relevant } of prompts) {
    const payload = payloadOf(box, claudeCode, 'prompt', { prompt: text, session: randomUUID() })
    const { stdout } = await box.send('claude-code', 'UserPromptSubmit', payload)
    const wanted = turns
      .filter(({ id }) => relevant.includes(id))
      .flatMap(({ prompt }) => captured.filter((memory) => memory.text.startsWith(prompt)))
    if (wanted.some(({ id }) => stdout.includes(id))) hits.found++
    if (relevant.length === 0 && stdout.includes('Recalled')) hits.injected++
  }
  const answerable = prompts.filter(({ relevant }) => relevant.length > 0).length
  return {
    found: (100 * hits.found) / answerable,
    injected: (100 * hits.injected) / (prompts.length - answerable),
  }
}
