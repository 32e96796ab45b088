import { describe, expect, test } from 'vitest'
import { DENIED, guarded, Session, WARM_AND_ONE_SHOT } from '../support/session.ts'

describe.each(WARM_AND_ONE_SHOT)('%s', (_, prepared) => {
  test('off and on apply at the next event', async () => {
    const box = await prepared()
    const agent = new Session(box, 'codex')
    for (const names of [[], ['rules']]) {
      await box.belay(['off', ...names])
      expect(await agent.shell('./deploy')).toEqual({})
      await box.belay(['on', ...names])
      expect(await agent.shell('./deploy')).toEqual(DENIED)
    }
  })

  test('off --project stops hooks and capture there, and nowhere else', async () => {
    const box = await prepared()
    await box.belay(['off', '--project'])
    expect(await new Session(box).shell('./deploy')).toEqual({})
    const elsewhere = new Session(box, 'codex', { cwd: box.repository('other') })
    expect(await elsewhere.shell('./deploy')).toEqual(DENIED)
    await new Session(box).learn()
    await box.belay(['on', '--project'])
    expect(await new Session(box, 'codex').recall()).toBe('')
  })

  test('BELAY_OFF binds only the session that has it', async () => {
    const box = await prepared()
    const without = (BELAY_OFF) => new Session(box, 'claude-code', { env: { BELAY_OFF } })
    expect(await without('all').shell('./deploy')).toEqual({})
    expect(await without('memory, rules').shell('./deploy')).toEqual({})
    expect(await without('memory').shell('./deploy')).toEqual(DENIED)
    await without('memory').learn()
    expect(await new Session(box, 'codex').recall()).toBe('')
  })

  test("BELAY_DEBUG gives each plugin's answer and time, away from stdout", async () => {
    const box = await prepared()
    const agent = new Session(box, 'codex', { env: { BELAY_DEBUG: '1' } })
    const trace = expect.stringMatching(/codex pre-tool: .*rules nothing [\d.]+ ms/)
    const result = await agent.raw('PreToolUse', JSON.stringify(agent.shellPayload('ls')))
    expect(result).toEqual({ stdout: '', stderr: trace, exitCode: 0 })
    expect(box.read('.belay/belay.log')).toEqual(trace)
  })
})

test.each(['off', 'on'])(
  '%s refuses a misspelt plugin and suggests the right one',
  async (verb) => {
    const box = await guarded()
    await box.belay(['off', 'memory'])
    const { exitCode, stderr } = await box.belay([verb, 'memroy'])
    expect(exitCode).toBe(1)
    expect(stderr).toMatch(/Did you mean .?memory/)
  },
)
