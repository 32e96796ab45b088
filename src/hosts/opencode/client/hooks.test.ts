import { expect, it, vi } from 'vitest'
import { transportFor } from '../../in-process/transport.ts'
import { hooksFor } from './hooks.ts'
import { Link } from './link.ts'

const CALL = { tool: 'bash', sessionID: 's', callID: 'c' }

function inTerminal(transport) {
  const client = {
    session: { get: () => Promise.reject(new Error('down')), promptAsync: vi.fn(async () => {}) },
    tui: { showToast: vi.fn(async () => {}) },
  }
  return { client, hooks: hooksFor(new Link({ client, directory: '/p' }, transport, [])) }
}

function through(program, command) {
  const commands = { 'tool.execute.before': command }
  return transportFor({ shell: { program, flags: ['-c'] }, commands, timeoutSeconds: 30 })
}

it.each([
  ['/bin/sh', 'exit 2'],
  ['/bin/sh', 'echo null'],
  ['/bin/sh', 'echo {'],
  ['/no/shell', 'true'],
])('lets a tool run when the command is %s %s', async (program, command) => {
  const { hooks } = inTerminal(through(program, command))
  const output = { args: { command: 'x'.repeat(1_000_000) } }
  await expect(hooks['tool.execute.before'](CALL, output)).resolves.toBeUndefined()
})

it('denies with the reason alone', async () => {
  const answer = JSON.stringify({ verdict: { decision: 'deny', reason: 'No.' } })
  const { hooks } = inTerminal(through('/bin/sh', `echo '${answer}'; exit 2`))
  await expect(hooks['tool.execute.before'](CALL, {})).rejects.toThrow(/^No\.$/)
})

it('takes an answer of several megabytes', async () => {
  const print = `printf '{"output": "%03000000d"}' 0`
  const transport = through('/bin/sh', print)
  expect((await transport.send('tool.execute.before', {})).output).toHaveLength(3_000_000)
  expect(transport.sendBlocking('tool.execute.before', {}).output).toHaveLength(3_000_000)
})

it('continues a turn once and as the same agent, though idle fires twice', async () => {
  const send = async (native) =>
    native === 'session.idle' ? { continue: 'More.', message: 'Hello.' } : {}
  const { hooks, client } = inTerminal({ send })
  const message = { id: 'm', agent: 'plan', model: { providerID: 'p', modelID: 'x' } }
  const event = { type: 'session.idle', properties: { sessionID: 's' } }
  await hooks['chat.message'](CALL, { message, parts: [{ type: 'text', text: 'Go.' }] })
  await hooks['experimental.text.complete'](CALL, { text: 'Done.' })
  await hooks.event({ event })
  await hooks.event({ event })
  await hooks.dispose()

  const body = { agent: 'plan', model: message.model, parts: [{ text: 'More.' }] }
  expect(client.session.promptAsync.mock.calls).toMatchObject([[{ body }]])
  expect(client.tui.showToast.mock.calls).toMatchObject([[{ body: { message: 'Hello.' } }]])
})
