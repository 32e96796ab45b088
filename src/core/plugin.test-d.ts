// Compiled, never run. A line that is expected to fail is an error itself once it compiles.
import * as v from 'valibot'
import { definePlugin, type Plugin } from './plugin.ts'
import { setting } from './setting.ts'

const run = (): undefined => undefined

export const right: Plugin['hooks'][] = [
  { 'session-start': { match: ['resume'], run: () => ({ context: 'x', env: { A: null } }) } },
  { prompt: async ({ prompt }) => ({ decision: 'block', reason: prompt }) },
  { 'pre-tool': { onFailure: 'refuse', run: () => ({ decision: 'ask' }) } },
  { 'turn-end': ({ reply }) => (reply ? { continue: 'x' } : undefined) },
  { 'session-end': run },
]

export const wrong: Plugin['hooks'][] = [
  // @ts-expect-error: nothing approves
  { 'pre-tool': () => ({ decision: 'allow' }) },
  // @ts-expect-error: a call is denied, not blocked
  { 'pre-tool': async () => ({ decision: 'block' }) },
  // @ts-expect-error: a prompt is blocked, not denied
  { prompt: () => ({ decision: 'deny' }) },
  // @ts-expect-error: the call has run, and a right key does not excuse a wrong one
  { 'post-tool': () => ({ context: 'x', decision: 'deny' }) },
  // @ts-expect-error: only an ending can be continued
  { prompt: () => ({ message: 'x', continue: 'x' }) },
  // @ts-expect-error: the model is no longer reading
  { 'turn-end': () => ({ context: 'x' }) },
  // @ts-expect-error: a call's variables cannot be set
  { 'pre-tool': { run: () => ({ env: { A: 'x' } }) } },
  // @ts-expect-error: a prompt has no tool
  { prompt: ({ tool }) => ({ context: tool.name }) },
  // @ts-expect-error: not a kind of tool
  { 'pre-tool': { match: ['resume'], run } },
  // @ts-expect-error: an ending cannot be refused
  { 'turn-end': { onFailure: 'refuse', run } },
  // @ts-expect-error: not an event
  { 'before-tool': run },
]

export const typed = definePlugin({
  name: 'typed',
  settings: { limit: setting.number(3, 0, 9), url: v.string() },
  hooks: {
    prompt: (_, { settings }) => ({ context: settings.url.repeat(settings.limit) }),
    // @ts-expect-error: not one of its settings
    'post-tool': (_, { settings }) => ({ context: settings.other }),
    // @ts-expect-error: a number is no text
    'pre-tool': (_, { settings }) => ({ context: settings.limit }),
  },
  tools: {
    right: {
      description: '',
      input: { text: v.string() },
      run: ({ text }, { settings }) => text.repeat(settings.limit),
    },
    plain: { description: '', run: () => 'text' },
    // @ts-expect-error: not one of its arguments
    wrong: { description: '', input: { text: v.string() }, run: ({ other }) => other },
  },
})
