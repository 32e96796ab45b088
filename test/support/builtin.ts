import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { expect, onTestFinished } from 'vitest'
import { EFFECTS } from '../../src/core/answers.ts'
import { sampleEvent } from '../../src/core/sample.ts'
import { BUILTINS } from '../../src/plugins/index.ts'
import { prepareRun } from '../../src/runtime/run-event.ts'
import { runAndCommit } from '../../src/runtime/run-plugins.ts'
import { Runtime } from '../../src/runtime/runtime.ts'
import { builtinSource } from '../../src/runtime/sources/builtins.ts'
import { homeAt } from '../../src/system/home.ts'
import { scratch } from './scratch.ts'

/** Runs the built-ins as the runtime does, but in this process, so that a test can move the clock. */
export function drive(plugin, settings = '', defaults = {}) {
  const home = homeAt(scratch())
  const runtime = new Runtime(home)
  onTestFinished(() => runtime.close())
  writeFileSync(home.config, settings)
  // Memory stays on, since other plugins ask about it. Its hooks are only run for its own tests.
  const others = BUILTINS.filter((each) => each !== plugin).map(({ name }) => name)

  function start(name, fields, { effects = EFFECTS[name], dryRun = false } = {}) {
    const event = sampleEvent(name, { id: randomUUID(), ...defaults, ...fields })
    return prepareRun(home, event, { capabilities: { [name]: { effects } }, env: {}, dryRun })
  }

  return {
    home,
    store: runtime.patientStore,
    async fire(name, fields, options) {
      const run = start(name, fields, options)
      const all = builtinSource(runtime, run)
      const open = async () => (await all.open()).filter(({ source }) => !others.includes(source))
      const { runs, reports } = await runAndCommit(run, [{ open }])
      expect(reports).toEqual([])
      return runs[0]?.answer ?? {}
    },
    async call(name, input, fields) {
      const { invocation } = start('pre-tool', fields)
      const task = { ...invocation, type: 'tool', name, input, caller: invocation.event }
      const { value, error } = await runtime.background.performBuiltin(plugin.name, task)
      expect(error).toBeUndefined()
      return value
    },
  }
}
