import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { serialize } from 'node:v8'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { areText, mutated } from '../../test/support/mutations.ts'
import { scratch } from '../../test/support/scratch.ts'
import { eventNameOf, nativeEvents } from '../core/host.ts'
import { sampleEvent } from '../core/sample.ts'
import { GUESTS, HOSTS } from '../hosts/index.ts'
import { homeAt } from '../system/home.ts'
import { buildEvent } from './event.ts'

/** The host's recorded payloads, and for each event a sample one, which every host has. */
function samplesOf(host) {
  const folder = new URL(`../../test/fixtures/payloads/${host.id}/`, import.meta.url)
  const recorded = (existsSync(folder) ? readdirSync(folder) : []).map((file) => ({
    native: file.replace(/^event\.|(-.*)?\.json$/g, ''),
    payload: JSON.parse(readFileSync(new URL(file, folder), 'utf8')),
  }))
  const samples = [...nativeEvents(host)].map(([native, name]) => ({
    native,
    payload: JSON.parse(
      JSON.stringify(host.protocol.samplePayload(sampleEvent(name, { command: 'ls' }))),
    ),
  }))
  return [...recorded, ...samples].filter(
    ({ native, payload }) => eventNameOf(host, native) && Object.keys(payload).length > 0,
  )
}

function decoded(host, native, payload) {
  host.protocol.recognise?.(payload, {})
  try {
    return host.protocol.decode({ native, name: eventNameOf(host, native), payload, env: {} })
  } catch (error) {
    // A refusal in the decoder's own words, and not a TypeError or RangeError.
    expect(String(error)).toMatch(/^Error: its? /)
  }
}

it.each([...HOSTS, ...GUESTS])(
  'a mutated payload of $id is refused, or makes an event that hooks can be sent',
  async (host) => {
    const home = homeAt(scratch())
    const signals = samplesOf(host).map(({ native, payload }) =>
      fc.tuple(fc.constant(native), mutated(payload)),
    )
    const property = fc.asyncProperty(fc.oneof(...signals), async ([native, json]) => {
      const said = decoded(host, native, JSON.parse(json))
      if (!said) return
      const request = { id: 'id', native, payload: Buffer.from(json) }
      const event = await buildEvent(home, { host, decoded: said, request })
      const { session, cwd, project, turn, model, prompt, reply, output, tool } = event
      expect(areText(session, cwd, project, turn, model, prompt, reply, output)).toBe(true)
      expect(areText(tool?.name, tool?.command, tool?.id, ...(tool?.paths ?? []))).toBe(true)
      expect(() => [serialize(event), JSON.stringify(event)]).not.toThrow()
    })
    await fc.assert(property, { numRuns: 600 })
  },
)
