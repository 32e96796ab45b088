import { expect, test } from 'vitest'
import { definePlugin, setting, v } from './index.ts'
import { lessons } from './plugins/lessons/index.ts'
import { testAgent } from './testing.ts'

test('a plugin gets its settings, its variables and state in each scope', async () => {
  const plugin = definePlugin({
    name: 'count',
    settings: { step: setting.number(1, 1, 9) },
    variables: ['UNIT'],
    hooks: {
      prompt(_, { settings, env, state }) {
        const add = (scope) => scope.update('n', (n = 0) => n + settings.step)
        const counts = [state.session, state.project, state.user].map(add)
        return { context: `${counts} ${Object.values(env)}` }
      },
    },
  })
  const { fire } = testAgent(plugin, { settings: { step: 2 }, env: { UNIT: 'kg', OTHER: 'x' } })
  expect(await fire('prompt')).toEqual({ context: '2,2,2 kg' })
  expect(await fire('prompt', { session: 'two' })).toEqual({ context: '2,4,4 kg' })
  expect(await fire('prompt', { session: 'three', cwd: '/other' })).toEqual({ context: '2,2,6 kg' })
})

test('a hook may change its own copy of the event, as it may in use', async () => {
  const hooks = { 'pre-tool': ({ tool }) => ({ context: tool.paths.sort().join() }) }
  const paths = ['/b', '/a']
  expect(await testAgent({ name: 'x', hooks }).fire('pre-tool', { paths })).toEqual({
    context: '/a,/b',
  })
  expect(paths).toEqual(['/b', '/a'])
})

test('commits run unless the event is stopped, and earlier turns can be read', async () => {
  const plugin = definePlugin({
    name: 'notes',
    hooks: {
      prompt({ prompt }, { onCommit, memory }) {
        onCommit(() => memory.save({ text: prompt }))
        if (prompt === 'Stop.') return { decision: 'block' }
      },
    },
    tools: {
      asked: {
        description: 'The prompts so far.',
        input: { separator: v.string() },
        run: async ({ separator }, { sessions }) =>
          (await sessions.turns()).flatMap(({ prompt }) => prompt ?? []).join(separator),
      },
    },
  })
  const agent = testAgent(plugin, { capture: true })
  for (const prompt of ['One.', 'Stop.', 'Two.']) await agent.fire('prompt', { prompt })
  expect((await agent.memory.list()).map(({ text }) => text)).toEqual(['Two.', 'One.'])
  expect(await agent.call('asked', { separator: '+' })).toBe('One.+Two.')
  await expect(agent.call('asked')).rejects.toThrow('"separator" of asked is required')
})

test("the lessons plugin runs like any user's", async () => {
  const agent = testAgent(lessons, { settings: { commands: ['make ship'] } })
  await agent.memory.save({ text: 'Never ship on a Friday.', kind: 'lesson' })
  expect((await agent.fire('pre-tool', { command: 'make ship' })).reason).toContain('Friday')
  expect(await agent.fire('pre-tool', { command: 'make ship' })).toEqual({})
})
