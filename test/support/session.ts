import { randomUUID } from 'node:crypto'
import { expect } from 'vitest'
import { recorded, sandbox } from './index.ts'
import { startServer } from './processes.ts'

export const HOSTS = ['claude-code', 'codex']

export const NO_DEPLOYS = `{
  'pre-tool': ({ tool }) => {
    if (tool.command?.includes('deploy')) return { decision: 'deny', reason: 'CI deploys.' }
  },
}`
export const REASON = expect.stringContaining('rules: CI deploys.')
export const DENIED = { decision: 'deny', reason: REASON }

/** A sandbox with both hosts wired. */
export async function wired({ config, ...options } = {}) {
  const box = sandbox(options)
  if (config) box.write('.belay/config.toml', config)
  await box.init(...HOSTS)
  return box
}

/** The same, with a hook named `rules` that denies any deploy. */
export async function guarded(options) {
  const box = await wired(options)
  box.hook('rules', NO_DEPLOYS)
  return box
}

export const ONE_SHOT = { config: '[server]\nenabled = false\n' }

/** Ways to a guarded sandbox: with its server running, and with none. */
export const WARM_AND_ONE_SHOT = Object.entries({
  async warm() {
    const box = await guarded()
    await startServer(box)
    return box
  },
  'one-shot': () => guarded(ONE_SHOT),
})

/** A denial in the person's words, which comes before any other message. */
const SUMMARY = /^Stopped.*?(?:\n(?=Belay)|$)/s

/** What a host makes of an answer, with a denial as the model gets it. It fails on any that a host would reject. */
export function told({ stdout, stderr, exitCode }) {
  const {
    hookSpecificOutput = {},
    decision,
    reason,
    systemMessage,
    ...rest
  } = JSON.parse(stdout || '{}')
  const {
    hookEventName,
    permissionDecision,
    permissionDecisionReason,
    additionalContext,
    ...more
  } = hookSpecificOutput
  expect({ ...rest, ...more }).toEqual({})
  expect(stdout.trim()).not.toBe('{}')
  expect([undefined, 'deny', 'ask']).toContain(permissionDecision)
  const isDenied = permissionDecision === 'deny'
  // At exit code 2, Codex would not read what the model is told beside a denial.
  expect(decision ? [0, 2] : [isDenied && !additionalContext ? 2 : 0], stderr).toContain(exitCode)
  const said = {
    decision: permissionDecision ?? decision,
    reason: (isDenied && additionalContext) || (permissionDecisionReason ?? reason),
    context: isDenied ? undefined : additionalContext,
    message: systemMessage?.replace(SUMMARY, '') || undefined,
  }
  return Object.fromEntries(Object.entries(said).filter(([, value]) => value !== undefined))
}

/** One session of an agent, which sends recorded payloads through the registered commands. */
export class Session {
  id = randomUUID()
  turn = randomUUID()

  /** `through` is a command line to run the entry under, and `before` is awaited at each event. */
  constructor(box, host = 'claude-code', { cwd = box.project, env, through = [], before } = {}) {
    Object.assign(this, { box, host, cwd, env, through, before })
  }

  payload(fixture, changes) {
    const turn = { [this.host === 'codex' ? 'turn_id' : 'prompt_id']: this.turn }
    return recorded(this.box, this.host, fixture, {
      session_id: this.id,
      cwd: this.cwd,
      ...turn,
      ...changes,
    })
  }

  shellPayload(command) {
    return this.payload('PreToolUse-shell', { tool_input: { command } })
  }

  async raw(native, input) {
    await this.before?.()
    const entry = ['/bin/sh', '-c', this.box.registered(this.host, native)]
    return await this.box.run([...this.through, ...entry], { input, env: this.env })
  }

  async send(payload) {
    return told(await this.raw(payload.hook_event_name, JSON.stringify(payload)))
  }

  start() {
    return this.send(this.payload('SessionStart-startup'))
  }

  prompt(prompt) {
    this.turn = randomUUID()
    return this.send(this.payload('UserPromptSubmit', { prompt }))
  }

  shell(command) {
    return this.send(this.shellPayload(command))
  }

  /** Reports a call's result, which is a failure if there is an error. */
  result(tool_name, tool_input, error) {
    const fixture = error ? 'PostToolUseFailure-shell' : 'PostToolUse-shell'
    return this.send(
      this.payload(fixture, { tool_name, tool_input, tool_use_id: randomUUID(), error }),
    )
  }

  stop(reply = 'Done.', changes = {}) {
    return this.send(this.payload('Stop', { last_assistant_message: reply, ...changes }))
  }

  /** Finishes a turn that a later session can ask about with `recall`. */
  async learn(reply = 'checkout_test raced the Redis lock. Raising LOCK_TTL fixed it.') {
    await this.prompt('Why is checkout_test flaky with the Redis lock?')
    await this.stop(reply)
  }

  async recall() {
    const { context = '' } = await this.prompt('checkout_test is flaky again. The Redis lock?')
    return context
  }
}
