import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { get } from 'node:http'
import { json } from 'node:stream/consumers'
import { encode, fromBytes } from '@atcute/cbor'
import { verifySigWithDidKey } from '@atcute/crypto'
import { AtpAgent } from '@atproto/api'
import { verifyRecords, verifyRepoCar } from '@atproto/repo'
import { expect, onTestFinished, test } from 'vitest'
import { narrowed } from '../../src/plugins/identity/scopes.ts'
import { connect } from '../support/mcp.ts'
import { Session, wired } from '../support/session.ts'

const SUBAGENT = { agent_id: 'child', agent_type: 'reviewer' }

async function enabled(config) {
  const box = await wired({ config })
  await box.belay(['identity', 'enable'])
  const session = new Session(box)
  const { client } = await connect(box)
  const read = async (...args) =>
    JSON.parse((await box.belay(['identity', ...args, '--json'])).stdout)
  const call = (input, id) =>
    client.callTool({
      name: 'post_status',
      arguments: input,
      _meta: { 'claudecode/toolUseId': id },
    })
  const announce = async (changes) => {
    const mcp = { tool_name: 'mcp__belay__post_status', mcp_server: { name: 'belay' } }
    const payload = session.payload('PreToolUse-mcp', { ...mcp, ...changes })
    await session.send(payload)
    return payload.tool_use_id
  }
  const post = async (input, changes) => call(input, await announce(changes))
  const send = (fixture, changes) => session.send(session.payload(fixture, changes))
  return { box, client, session, read, call, announce, post, send }
}

test('while it is off, there is no account, context or tool', async () => {
  const box = await wired()
  expect(await new Session(box).start()).toEqual({})
  const { tools } = await (await connect(box)).client.listTools()
  expect(tools.map(({ name }) => name)).not.toContain('post_status')
})

test('an account lasts as long as its agent, and its statuses longer', async () => {
  const { box, client, session, read, post, send } = await enabled()
  const { description } = (await client.listTools()).tools.find(
    ({ name }) => name === 'post_status',
  )
  expect((await session.start()).context).toContain(description)
  const [main] = await read('list')
  for (const again of ['SessionStart-resume', 'SessionStart-compact']) {
    expect((await send(again)).context).toContain(main.did)
  }

  await send('SubagentStart', SUBAGENT)
  const [child] = await read('list')
  expect(child).toMatchObject({
    parent: main.did,
    agentType: 'reviewer',
    scopes: ['repo:local.belay.status?action=create'],
  })
  await post({ text: 'Reviewing.', did: main.did, model: 'claimed', agentType: 'boss' }, SUBAGENT)
  await send('SubagentStop', SUBAGENT)
  expect(await read('list')).toEqual([main])
  await send('SessionEnd-other')
  expect(await read('list')).toEqual([])

  const provenance = { model: 'claude-opus-5-6', effort: 'medium', agentType: 'reviewer' }
  expect(await read('statuses')).toMatchObject([
    { did: child.did, text: 'Reviewing.', ...provenance },
  ])
  const trail = JSON.parse((await box.belay(['log', '--json', '--grep', child.did])).stdout)
  expect(trail.map(({ status }) => status)).toEqual([
    'account created',
    'posted',
    'account deleted',
  ])
})

test('a pinned account stays, and one left by a crash is swept', async () => {
  const { box, session, read, send } = await enabled('[identity]\nsweep_hours = 0\n')
  await session.start()
  const [pinned] = await read('list')
  await box.belay(['identity', 'pin', pinned.did.slice(8, 16)])
  await send('SessionEnd-other')
  const [crashed, next] = [new Session(box), new Session(box)]
  await crashed.start()
  await next.start()
  expect((await read('list')).map((account) => account.session)).toEqual([next.id, session.id])
})

test('an untied call, a replayed one and one beyond its scopes are refused', async () => {
  const { call, announce, post, read } = await enabled('[identity]\nsubagent_scopes = []\n')
  const id = await announce()
  const results = [
    await call({ text: 'Untied.' }, 'made-up'),
    await call({ text: 'Once.' }, id),
    await call({ text: 'Twice.' }, id),
    await post({ text: 'Child.' }, SUBAGENT),
  ]
  expect(results.map(({ isError }) => isError)).toEqual([true, false, true, true])
  expect(await read('statuses')).toMatchObject([{ text: 'Once.' }])
})

test("a child's scopes are within its parent's", () => {
  expect(narrowed(['repo:*', 'repo:a.b.d'], ['repo:a.b.c?action=create'])).toEqual([
    'repo:a.b.c?action=create',
  ])
  expect(narrowed(['repo:a.b.c?action=delete'], ['repo:*?action=create'])).toEqual([])
})

test('20 concurrent posts keep 20 records, which stock clients read and verify', async () => {
  const { box, session, read, post } = await enabled()
  await session.start()
  await Promise.all(Array.from({ length: 20 }, (_, at) => post({ text: `Update ${at}` })))
  const [{ did, key }] = await read('list')
  await box.belay(['identity', 'export', did, 'agent.car'])
  const car = readFileSync(`${box.project}/agent.car`)
  expect((await verifyRepoCar(car, did, key)).creates).toHaveLength(21)

  const server = spawn(process.execPath, [box.cli, 'identity', 'serve'], { env: box.env })
  onTestFinished(() => server.kill())
  const [service] = String(await once(server.stdout, 'data')).match(/http:\S+/)
  const { repo, sync } = new AtpAgent({ service }).com.atproto
  const collection = 'local.belay.status'
  expect((await repo.describeRepo({ repo: did })).data.collections).toContain(collection)
  const first = (await repo.listRecords({ repo: did, collection, limit: 15 })).data
  const rest = (await repo.listRecords({ repo: did, collection, cursor: first.cursor })).data
  expect(new Set([...first.records, ...rest.records].map(({ value }) => value.text)).size).toBe(20)
  expect(Buffer.from((await sync.getRepo({ did })).data)).toEqual(car)
  const proof = await sync.getRecord({ did, collection, rkey: first.cursor })
  expect(await verifyRecords(proof.data, did, key)).toMatchObject([{ rkey: first.cursor }])

  const query = new URLSearchParams({
    repo: did,
    collection: 'local.belay.attestation',
    rkey: 'self',
  })
  const { sig, ...claims } = (
    await (await fetch(`${service}/xrpc/com.atproto.repo.getRecord?${query}`)).json()
  ).value
  expect(claims).toMatchObject({ did, key, backend: 'embedded' })
  expect(await verifySigWithDidKey(claims.device, fromBytes(sig), encode(claims))).toBe(true)
  await expect(verifyRepoCar(car, did, claims.device)).rejects.toThrow('signature')

  const documentAt = async (host) =>
    json((await once(get(`${service}/.well-known/did.json`, { headers: { host } }), 'response'))[0])
  expect(await documentAt(did.slice(8))).toMatchObject({ id: did })
  expect(await documentAt('elsewhere.example')).toMatchObject({ error: 'Forbidden' })
})
