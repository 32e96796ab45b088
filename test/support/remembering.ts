import { memory } from '../../src/plugins/memory/index.ts'
import { Memories } from '../../src/plugins/memory/memories.ts'
import { drive } from './builtin.ts'

export const QUESTION = 'Why does invoice_export drop the last row?'
export const ANSWER =
  'The CSV writer was never flushed. invoice_export now closes it in a finally block.'

/** An agent that only the memory plugin listens to. */
export function agent(settings = '[memory]\ncapture = true', defaults = {}) {
  const driver = drive(memory, settings, { host: 'codex', ...defaults })
  const memories = new Memories(driver.store, defaults.cwd ?? '/project')
  return {
    ...driver,
    memories,
    stored: () => memories.list({ limit: 100 }),
    async turn(prompt = QUESTION, reply = ANSWER, sketch = {}) {
      await driver.fire('prompt', { prompt, ...sketch })
      await driver.fire('turn-end', { reply, ...sketch, origin: undefined })
    },
  }
}
