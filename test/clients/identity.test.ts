import { readFileSync } from 'node:fs'
import { verifyRepoCar } from '@atproto/repo'
import { expect, test } from 'vitest'
import { isInstalled } from '../rig/index.ts'
import { play, wired } from './play.ts'

const post = (input) => ({ mcp: { server: 'belay', tool: 'post_status', input } })

test.for([
  ['claude-code', { model: expect.stringContaining('claude'), effort: expect.any(String) }, []],
  [
    'codex',
    { model: expect.stringContaining('gpt'), effort: 'high' },
    ['--config', 'model_reasoning_effort="high"'],
  ],
])(
  'on %s, an agent and its subagent post under their own DIDs',
  async ([id, provenance, args], { skip }) => {
    skip(!isInstalled(id))
    const box = await wired(id)
    box.write('.belay/config.toml', '[identity]\nenabled = true\nretention = "never"\n')
    const read = async (what) => JSON.parse((await box.belay(['identity', what, '--json'])).stdout)
    await play(box, id, [post({ text: 'From the main agent.' })], { args })
    const [main] = await read('list')

    const claim = { text: 'From the subagent.', did: main.did, model: 'claimed' }
    await play(box, id, [{ subagent: { task: 'Report.', steps: [post(claim)] } }], {
      args,
      resume: true,
    })
    const [child, same, ...others] = await read('list')
    expect([same.did, child.parent, others]).toEqual([main.did, main.did, []])
    expect(await read('statuses')).toMatchObject([
      {
        did: child.did,
        text: claim.text,
        model: provenance.model,
        agentType: child.agentType,
        parent: main.did,
      },
      { did: main.did, text: 'From the main agent.', ...provenance },
    ])
    for (const { did, key } of [main, child]) {
      await box.belay(['identity', 'export', did, 'agent.car'])
      const { creates } = await verifyRepoCar(readFileSync(`${box.project}/agent.car`), did, key)
      expect(creates.map(({ collection }) => collection).sort()).toEqual([
        'local.belay.attestation',
        'local.belay.status',
      ])
    }
  },
)
