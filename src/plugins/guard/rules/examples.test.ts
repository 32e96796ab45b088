import { rmSync } from 'node:fs'
import { afterAll, describe, expect, test } from 'vitest'
import { findingsOf } from '../../../../test/support/guard-context.ts'
import { furnish } from '../../../../test/support/guard-fixture.ts'
import { Sandbox } from '../../../../test/support/sandbox.ts'
import { saveInstallation } from '../../../config/installation.ts'
import { homeAt } from '../../../system/home.ts'
import { examplesOf } from '../rule.ts'
import { RULES } from './index.ts'

const box = new Sandbox('')
afterAll(() => rmSync(box.root, { recursive: true }))
furnish(box)
for (const name of ['.env.local', '.env.production', 'apps', 'certs']) {
  rmSync(`${box.project}/${name}`, { recursive: true })
}
box.write('.npmrc', '//example.com/:_authToken=made-up')
box.write('project/.env', 'PORT=3000\r\nSTRIPE_SECRET_KEY=made-up\r\n')
box.write('project/.npmrc', '//example.com/:_authToken=${NPM_TOKEN}')
box.write('project/src/app.ts', '// TODO: STRIPE')
box.write('project/infra/terraform.tfstate', '{}')
box.write('project/tls/chain.pem', '-----BEGIN CERTIFICATE-----')
box.write('project/tls/private.pem', 'PRIVATE KEY')

const value = { command: 'belay-launch.sh' }
const file = box.write('.agent/settings.json', JSON.stringify({ hooks: [value] }))
saveInstallation(homeAt(box.belayHome), {
  path: '',
  wires: { agent: [{ kind: 'json-item', file, path: ['hooks'], value }] },
})

async function rulesStopping(line) {
  const findings = await findingsOf(line, box.home)
  return findings.map(({ rule, words, isUnchecked }) => (isUnchecked ? words : rule.id))
}

describe.each(RULES)('$id', (rule) => {
  const { stop, pass } = examplesOf(rule)
  test.each(stop)('stops %s', async (line) => {
    expect(await rulesStopping(line)).toContain(rule.id)
  })
  test.each(pass)('passes %s', async (line) => {
    expect(line).not.toBe('')
    expect(await rulesStopping(line)).toEqual([])
  })
})
