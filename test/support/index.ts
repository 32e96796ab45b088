import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { inject, onTestFinished } from 'vitest'
import { Sandbox } from './sandbox.ts'

/** A sandbox that is removed, with its server, when the test ends. */
export function sandbox({ homeName = 'home', dist = inject('dist') } = {}) {
  const box = new Sandbox(dist, homeName)
  onTestFinished(() => box.remove())
  return box
}

/** A payload recorded from a real client, moved into the sandbox and given a call id of its own. */
export function recorded(box, host, name, changes = {}) {
  const file = new URL(`../fixtures/payloads/${host}/${name}.json`, import.meta.url)
  const payload = JSON.parse(readFileSync(file, 'utf8'), (_, value) =>
    typeof value === 'string' ? value.replaceAll('/home/user', () => box.home) : value,
  )
  if (payload.tool_use_id) payload.tool_use_id = randomUUID()
  return { ...payload, ...changes }
}
