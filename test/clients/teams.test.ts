import { dirname, join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { parse } from 'yaml'
import { succeeded } from '../support/examples.ts'
import { sandbox } from '../support/index.ts'
import { readPage } from '../support/markdown.ts'
import { npmEnvironment } from '../support/npm.ts'
import { Session } from '../support/session.ts'

const { blocks } = readPage('docs/teams.md')
const example = (language) => blocks.findLast((block) => block.language === language).text

/** A machine without Belay, with a checkout that holds the page's rule and hook. */
async function freshMachine() {
  const box = sandbox()
  box.write('project/.belay/config.toml', example('toml'))
  box.write('project/.belay/hooks/team.ts', example('ts'))
  const reviewer = { env: { BELAY_HOME: join(box.root, 'reviewer') } }
  const { digest } = JSON.parse((await box.belay(['allow', '--json'], reviewer)).stdout)
  const bin = join(box.root, 'global/bin')
  const env = { ...(await npmEnvironment()), npm_config_prefix: dirname(bin) }
  env.PATH = `${bin}:${env.PATH}`
  const run = (line) => {
    const filled = line.replace('URL', inject('tarball')).replace('DIGEST', digest)
    return box.run(['sh', '-c', filled], { env })
  }
  return { box, run }
}

test('one line sets up a machine on which the rule and the hook hold', async () => {
  const line = example('sh').trim()
  expect(JSON.parse(example('json')).postCreateCommand).toBe(line)
  const { box, run } = await freshMachine()
  succeeded(await run(line), line)
  const session = new Session(box)
  expect(JSON.stringify(await session.shell('terraform apply'))).toContain('CI applies Terraform.')
  expect(JSON.stringify(await session.shell('deploy --prod'))).toContain('Name the change')
})

test('the workflow passes, and fails on a mistaken rule or a changed hook', async () => {
  const { box, run } = await freshMachine()
  const lines = parse(example('yaml')).jobs.belay.steps.flatMap((step) => step.run ?? [])
  for (const line of lines) succeeded(await run(line), line)
  const [allow, doctor] = lines.slice(-2)

  box.write('project/.belay/config.toml', example('toml').replace('deny', 'dney'))
  expect(await run(doctor)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('config.toml'),
  })
  box.write('project/.belay/hooks/team.ts', '')
  expect((await run(allow)).exitCode).toBe(1)
})
