import { randomUUID } from 'node:crypto'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { loadConfig } from '../../src/config/index.ts'
import { EFFECTS } from '../../src/core/answers.ts'
import { matches } from '../../src/core/events.ts'
import { hookOf } from '../../src/core/plugin.ts'
import { sampleEvent } from '../../src/core/sample.ts'
import { stateFor } from '../../src/store/state.ts'
import { Store } from '../../src/store/store.ts'
import { homeAt } from '../../src/system/home.ts'

/** Runs one built-in plugin in this process, on a scratch store, so that a test can move the clock. */
export function drive(plugin, settings = '', defaults = {}) {
  const home = homeAt(realpathSync(mkdtempSync(join(tmpdir(), 'belay-'))))
  const store = new Store(home.root)
  onTestFinished(() => {
    store.close()
    rmSync(home.root, { recursive: true })
  })
  writeFileSync(home.config, settings)
  const { value: config, problems } = loadConfig(home)
  expect(problems).toEqual([])

  const contextFor = (event, more) => {
    const report = (trouble) => expect.fail(String(trouble))
    const state = stateFor({ store, event, plugin: plugin.name, onTrouble: report })
    const services = { home, store, config, off: [], dryRun: false, effects: EFFECTS[event.name] }
    return { ...services, state, report, record: () => undefined, ...more }
  }
  const eventOf = (name, sketch) => sampleEvent(name, { id: randomUUID(), ...defaults, ...sketch })

  return {
    home,
    store,
    async fire(name, sketch = {}, more = {}) {
      const event = eventOf(name, sketch)
      const hook = hookOf(plugin, name)
      if (!hook || !matches(hook.match, event)) return {}
      return (await hook.run(event, contextFor(event, more))) ?? {}
    },
    async call(name, input, sketch = {}) {
      const caller = eventOf('pre-tool', sketch)
      const tool = (await plugin.tools(config)).find((each) => each.name === name)
      return await tool.run(input, contextFor(caller, { caller, project: caller.project }))
    },
  }
}
