import { expect, it } from 'vitest'
import { assertPlugin, manifestOf } from './manifest.ts'

const run = () => undefined
const withHooks = (hooks) => ({ name: 'x', hooks })

it('describes a plugin without its code', () => {
  const settings = { match: ['execute'], timeout: 5, onFailure: 'refuse' }
  const plugin = withHooks({ prompt: run, cd: undefined, 'pre-tool': { ...settings, run } })
  expect(manifestOf({ ...plugin, observe: run })).toEqual({
    name: 'x',
    hooks: { prompt: {}, 'pre-tool': settings },
    observes: true,
    hasSettings: false,
  })
})

it.each([
  [undefined, 'export default definePlugin'],
  [{ hooks: {} }, 'its name must be'],
  [{ name: 'x"><belay source="guard' }, 'its name must be'],
  [{ name: 'x', hook: {} }, "a plugin has no 'hook'"],
  [{ name: 'x', observe: { run } }, 'observe must be a function'],
  [withHooks(run), 'hooks must be an object'],
  [withHooks([{ prompt: run }]), 'hooks must be an object'],
  [withHooks({ PreToolUse: run }), "'PreToolUse' is no event"],
  [withHooks({ prompt: {} }), 'needs a run function'],
  [withHooks({ prompt: { run, matcher: 'x' } }), "has no 'matcher'"],
  [withHooks({ prompt: { run, timeout: '5' } }), 'number of seconds'],
  [withHooks({ prompt: { run, timeout: 0 } }), 'number of seconds'],
  [withHooks({ prompt: { run, match: ['execute'] } }), 'takes no match'],
  [withHooks({ 'pre-tool': { run, match: ['Bash'] } }), 'must be a list of read, edit'],
  [withHooks({ 'turn-end': { run, onFailure: 'refuse' } }), "onFailure must be 'report'"],
  [{ name: 'x', settings: { limit: 3 } }, 'a schema for each key'],
  [{ name: 'x', variables: 'HOME' }, 'variables must be a list of names'],
  [{ name: 'x', needs: ['prompt'] }, 'needs must be a list'],
  [{ name: 'x', tools: [] }, 'tools must be an object'],
  [{ name: 'x', tools: { 'a b': { description: '', run } } }, "a tool's name must be"],
  [{ name: 'x', tools: { a: { run } } }, 'needs a description and a run function'],
  [{ name: 'x', tools: { a: { description: '', input: { b: 'string' }, run } } }, 'a schema'],
])('rejects %j: %s', (plugin, remedy) => {
  expect(() => assertPlugin(plugin)).toThrow(remedy)
})
