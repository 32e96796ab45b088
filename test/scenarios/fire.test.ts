import { expect, test } from 'vitest'
import { sandbox } from '../support/index.ts'
import { NO_DEPLOYS, Session, wired } from '../support/session.ts'

test("it shows each plugin's answer and time, even before init", async () => {
  const box = sandbox()
  box.hook('rules', NO_DEPLOYS)
  const fire = async (...args) => (await box.belay(['fire', 'pre-tool', ...args])).stdout
  expect(await fire('--command', './deploy')).toMatch(
    /rules +[\d.]+ ms +decision: deny.*\nVerdict: deny. rules: CI deploys/,
  )
  expect(await fire('--command', 'ls')).toContain('Verdict: no objection')
  expect(JSON.parse(await fire('--command', './deploy', '--json')).verdict.by).toBe('rules')
})

test('it answers as the named host would be answered', async () => {
  const box = sandbox()
  box.hook('rules', "{ 'pre-tool': () => ({ decision: 'ask', reason: 'Sure?' }) }")
  expect((await box.belay(['fire', 'pre-tool'])).stdout).toContain('Verdict: ask')
  expect((await box.belay(['fire', 'pre-tool', '--host', 'codex'])).stdout).toContain(
    'Verdict: deny',
  )
})

test('it stores neither state nor memories', async () => {
  const box = await wired()
  box.hook(
    'count',
    "{ 'turn-end': (_, { state }) => ({ message: 'run ' + state.user.update('n', (n = 0) => n + 1) }) }",
  )
  const turn = [
    'fire',
    'turn-end',
    '--prompt',
    'checkout_test is flaky',
    '--reply',
    'The Redis lock.',
  ]
  await box.belay(turn)
  expect((await box.belay(turn)).stdout).toContain('run 1')
  expect(await new Session(box).recall()).toBe('')
})

test('it names the events when given another word', async () => {
  const result = await sandbox().belay(['fire', 'pretool'])
  expect(result).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/Did you mean .?pre-tool/),
  })
})

test("it says that a repository's hooks were skipped, and how to allow them", async () => {
  const box = sandbox()
  box.write('project/.belay/hooks/team.ts', 'export default {}')
  const { stdout } = await box.belay(['fire', 'pre-tool', '--command', 'ls'])
  expect(stdout).toMatch(/project hooks: those in .* are off .*`belay allow`/)
})
