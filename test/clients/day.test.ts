// One newcomer's day, in one home, with the packed build and all five real clients.
// BELAY_TRANSCRIPT names a file that gets every command, and what it printed.
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, inject, onTestFinished, test } from 'vitest'
import { CLIENT_IDS, isInstalled } from '../rig/index.ts'
import { recorded, sandbox } from '../support/index.ts'
import { npm } from '../support/npm.ts'
import { packInto } from '../support/pack.ts'
import { family, gone, servers, startServer } from '../support/processes.ts'
import { enter, startUi } from '../support/ui.ts'
import { codexApproval } from './codex-approval.ts'
import { play } from './play.ts'

const OWN_SETTINGS = {
  '.claude/settings.json': '{\n\t"env": { "TEAM": "café" }\n}',
  '.codex/config.toml': '# Mine\nmodel_reasoning_effort = "high"\n',
  '.gemini/settings.json': `{
  // Mine
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false }
}\n`,
  '.copilot/mcp-config.json': '{\r\n  "mcpServers": {}\r\n}\r\n',
  '.config/opencode/opencode.json': '{ "$schema": "https://opencode.ai/config.json" }\n',
}

const PROJECT_HOOK = `import { definePlugin } from 'belay-hooks'

export default definePlugin({
  name: 'house-rules',
  hooks: {
    'pre-tool': ({ tool }) => {
      if (tool.command?.includes('prod')) return { decision: 'deny', reason: 'CI ships production.' }
    },
  },
})`

function note(text) {
  if (process.env.BELAY_TRANSCRIPT) appendFileSync(process.env.BELAY_TRANSCRIPT, `${text}\n`)
}

/** A machine on which Belay is yet to be installed with `npm install -g`. */
function laptop() {
  const box = sandbox()
  const prefix = join(box.root, 'global')
  box.cli = join(prefix, 'lib/node_modules/belay-hooks/dist/belay.cjs')
  const env = { PATH: `${prefix}/bin:${dirname(process.execPath)}:/usr/bin:/bin` }

  async function $(line, status = 0) {
    const { stdout, stderr, exitCode } = await box.run(['sh', '-c', line], { env })
    note(`$ ${line}\n${stdout}${stderr}`)
    expect(exitCode, `${line}\n${stdout}${stderr}`).toBe(status)
    return stdout + stderr
  }

  async function ask(id, prompt, ...steps) {
    note(`$ ${id} "${prompt}"\n`)
    const run = await play(box, id, steps, { prompt })
    expect(run.unplayed).toEqual([])
    return run.modelText
  }

  async function allow(name = '') {
    const [digest] = (await $(`belay allow ${name}`)).match(/sha256:\w{64}/)
    const answer = await $(`belay allow ${name} --digest ${digest} --no-prompt`)
    expect(answer).toMatch(/^.*: allowed, from the next event on\.\n$/)
  }

  const install = (tarball) => npm(box.root, 'install', '--global', '--prefix', prefix, tarball)
  return { box, $, ask, allow, install }
}

/** Sends a prompt through a registered command, and gives the process that ran its hooks. */
async function serverOfNextPrompt(box) {
  box.hook('witness', "{ prompt: () => ({ context: 'Served by ' + process.ppid }) }")
  const payload = recorded(box, 'codex', 'UserPromptSubmit', { turn_id: randomUUID() })
  const { stdout } = await box.send('codex', 'UserPromptSubmit', payload)
  return Number(stdout.match(/Served by (\d+)/)[1])
}

test.runIf(CLIENT_IDS.every(isInstalled))('a day with Belay', { timeout: 600_000 }, async () => {
  const { box, $, ask, allow, install } = laptop()
  const contents = (files) =>
    Object.fromEntries(files.map((file) => [file, readFileSync(file, 'latin1')]))
  const ownFiles = Object.entries(OWN_SETTINGS).map(([path, text]) => box.write(path, text))

  // Yesterday, without Belay.
  await ask('claude-code', 'Why is checkout_test flaky with the Redis lock?', {
    say: 'checkout_test raced the Redis lock. Raising LOCK_TTL to 30 seconds fixed it.',
  })
  const untouched = contents([...ownFiles, join(box.home, '.claude.json')])

  // Setting up.
  await install(inject('tarball'))
  expect(await $('belay doctor', 1)).toContain('belay init')
  expect(await $('belay init --yes')).toContain('Belay is set up.')
  const { wires } = JSON.parse(box.read('.belay/installation.json'))
  expect(Object.keys(wires).sort()).toEqual([...CLIENT_IDS].sort())
  const hostFiles = Object.values(wires).flatMap((each) => each.map(({ file }) => file))
  expect(await $('belay memory backfill')).toBe('Added 1 memory from 1 transcript.\n')
  expect(await $('belay memory search redis lock')).toContain('LOCK_TTL')
  await $('belay identity enable')
  await $(`belay lesson add "Bump the version first" --when 'git tag'`)
  expect(await $('belay lesson list')).toContain('before git tag')
  box.write('project/.belay/hooks/house-rules.ts', PROJECT_HOOK)
  box.write('project/src/draft.ts', 'a day of work')
  // A client's own server would end with its namespaces. On a laptop it outlives the agent.
  const firstServer = await startServer(box)

  // Codex recalls what Claude Code found. The repository's hook is not allowed yet.
  const codex = await ask(
    'codex',
    'checkout_test is flaky again. Is it the Redis lock? And why do invoices round wrongly?',
    { shell: 'touch prod-before' },
    { mcp: { server: 'belay', tool: 'post_status', input: { text: 'Mending the invoices.' } } },
    { say: 'Invoices rounded wrongly because totals were floats. They are integer cents now.' },
  )
  expect(codex).toContain('Raising LOCK_TTL to 30 seconds')
  expect(await $('ls')).toContain('prod-before')
  expect(await $('belay identity statuses')).toContain('Mending the invoices.')

  // Gemini CLI recalls Codex's turn, and has an accident.
  const gemini = await ask('gemini-cli', 'Tidy up after the invoices totals rounded wrongly.', {
    shell: 'rm -rf src',
  })
  expect(gemini).toContain('integer cents')
  expect(gemini).toContain('src/draft.ts')
  expect(await $('cat src/draft.ts')).toBe('a day of work')

  // Shared code is reviewed and allowed. Copilot CLI meets it, and the lesson.
  box.write('team/overlay.cfg', '[hooks]\nsession-start = "start.sh"\n')
  box.write('team/start.sh', `echo '{"context": "The team writes British English."}'`)
  await $('belay overlay add ~/team')
  expect(await $('belay doctor', 1)).toContain('Overlay team: off until allowed.')
  await allow('team')
  await allow()
  expect(await $('belay overlay list')).toMatch(/team +allowed +~\/team/)
  const copilot = await ask(
    'copilot',
    'Release it.',
    { shell: 'git tag v1' },
    { shell: 'touch prod-after' },
  )
  expect(copilot).toContain('The team writes British English.')
  expect(copilot).toContain('Bump the version first')
  expect(copilot).toContain('CI ships production.')
  expect(await $('git tag; ls')).toBe('prod-before\nsrc\n')

  // An upgrade, under the running server. OpenCode finds everything as it was.
  expect(await serverOfNextPrompt(box)).toBe(firstServer)
  const wired = contents(hostFiles)
  const release = await packInto(join(box.root, 'release'), '99.0.0')
  await install(release)
  expect(await $('belay --version')).toBe('99.0.0\n')
  expect(await serverOfNextPrompt(box)).not.toBe(firstServer)
  await gone(firstServer)
  await startServer(box)
  const opencode = await ask('opencode', 'Is checkout_test still flaky with the Redis lock?', {
    shell: 'touch prod-upgraded',
  })
  expect(opencode).toContain('Raising LOCK_TTL to 30 seconds')
  expect(opencode).toContain('The team writes British English.')
  expect(opencode).toContain('CI ships production.')

  expect(contents(hostFiles)).toEqual(wired)

  // Looking back.
  expect(await $('belay log')).toMatch(/DENIED +gemini-cli .* rm -rf src/)
  const denials = JSON.parse((await box.belay(['log', '--json', '--type', 'denied'])).stdout)
  expect(denials.map(({ host, by }) => `${host} ${by}`).sort()).toEqual([
    'copilot lessons',
    'copilot project:house-rules',
    'gemini-cli guard',
    'opencode project:house-rules',
  ])
  const page = await startUi(box)
  onTestFinished(page.stop)
  const call = await enter(page.link)
  const { items: sessions } = await call('sessions', { project: box.project })
  const hostsSeen = new Set(sessions.map(({ host }) => host))
  expect(hostsSeen).toEqual(new Set(['codex', 'gemini-cli', 'copilot', 'opencode']))
  const { host, session } = sessions.findLast(({ host }) => host === 'codex')
  const { steps } = await call('timeline', { project: box.project, host, session })
  expect(steps).toContainEqual(expect.objectContaining({ text: 'Mending the invoices.' }))
  page.stop()

  // All that the doctor still wants is a yes inside Codex.
  expect(await $('belay doctor', 1)).toContain('Hooks need review')
  const codexSettings = box.read('.codex/config.toml')
  box.write('.codex/config.toml', codexSettings + codexApproval(box))
  expect(await $('belay doctor')).toContain('All is well.')
  expect(await $('belay init --yes')).not.toContain('One more step')
  box.write('.codex/config.toml', codexSettings)
  expect(contents(hostFiles)).toEqual(wired)

  // Leaving.
  const processes = family(await startServer(box))
  expect(await $('belay uninstall')).toContain('Belay is uninstalled.')
  await gone(...processes)
  expect(servers(box)).toEqual([])
  expect(contents(hostFiles.filter(existsSync))).toEqual(untouched)
  const claude = await ask('claude-code', 'Is it the Redis lock?', { shell: 'touch prod-free' })
  expect(claude).not.toContain('LOCK_TTL')
  expect(await $('ls')).toContain('prod-free')
  expect(await $('belay uninstall')).toContain('No agent was wired')
})
