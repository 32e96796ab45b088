import { rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { hostById } from '../../src/hosts/index.ts'
import { entryFor } from '../../src/launcher/install.ts'
import { homeAt } from '../../src/system/home.ts'
import { copyOfBuild } from '../support/files.ts'
import { recorded } from '../support/index.ts'
import { cursorShell } from '../support/look-alikes.ts'
import { guarded, ONE_SHOT, REASON, Session, told } from '../support/session.ts'

// Only the build can import these as text, and `entryFor` does not read them.
vi.mock('../../src/launcher/fall-back.pl', () => ({ default: '' }))
vi.mock('../../src/launcher/relay.pl', () => ({ default: '' }))
vi.mock('../../src/launcher/belay.sh', () => ({ default: '' }))
vi.mock('../../src/launcher/launch.sh', () => ({ default: '' }))
vi.mock('../../src/launcher/launch.ps1', () => ({ default: '' }))

const { PWSH } = process.env
const AWKWARD = { ...ONE_SHOT, homeName: "Zoë O'Neil’s $HOME [1] & `co`" }
const SILENCE = { stdout: '', stderr: '', exitCode: 0 }

/** The handler that a host is given on Windows for the event before a tool call. */
function handlerOf(box, id) {
  const host = hostById(id)
  const machine = { home: box.home, env: {}, platform: 'win32' }
  const wires = host.install.wires(machine, entryFor(homeAt(box.belayHome), id, 'win32'))
  const [native] = host.protocol.capabilities['pre-tool'].native
  const { value } = wires.find(({ path }) => path?.at(-1) === native)
  return value.hooks?.[0] ?? value
}

function inPowerShell(box, command, payload) {
  const env = {
    HOME: box.root,
    DOTNET_ROOT: join(dirname(PWSH), '../lib/dotnet'),
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  }
  const input = JSON.stringify(payload)
  return box.run([PWSH, '-NoProfile', '-Command', command], { input, env, cwd: box.root })
}

function claudeRuns(box, command) {
  const payload = new Session(box).shellPayload(command)
  return inPowerShell(box, handlerOf(box, 'claude-code').command, payload)
}

test('Git Bash is given a path with forward slashes', () => {
  const home = { ...homeAt('/'), launcher: 'C:\\Users\\A B\\belay-launch.sh' }
  expect(entryFor(home, 'codex', 'win32').command('Stop')).toContain(
    ". 'C:/Users/A B/belay-launch.sh'",
  )
})

test('Claude Code is told which shell its entry is for', () => {
  const box = { home: '/home', belayHome: '/home/.belay' }
  expect(handlerOf(box, 'claude-code').shell).toBe('powershell')
})

describe.skipIf(!PWSH)('in PowerShell (set PWSH to run these)', () => {
  const shellCall = (host, name) => (box) =>
    recorded(box, host, name, { tool_input: { command: './deploy' } })

  test.each([
    ['claude-code', 'command', shellCall('claude-code', 'PreToolUse-shell')],
    ['codex', 'commandWindows', shellCall('codex', 'PreToolUse-shell')],
    ['gemini-cli', 'command', shellCall('gemini-cli', 'BeforeTool-shell')],
  ])('%s is denied under a path with spaces and quotes', async (host, key, payloadFor) => {
    const box = await guarded(AWKWARD)
    const reply = await inPowerShell(box, handlerOf(box, host)[key], payloadFor(box))
    expect(reply).toMatchObject({ stdout: REASON, exitCode: host === 'gemini-cli' ? 0 : 2 })
  })

  test.each(['cursor', 'claude-code'])(
    "Cursor can pipe its payload into %s's entry",
    async (id) => {
      const box = await guarded(ONE_SHOT)
      const file = box.write('payload.json', JSON.stringify(cursorShell(box.project, './deploy')))
      const command = `Get-Content '${file}' -Raw | & { $input | ${handlerOf(box, id).command} }`
      const { stdout, exitCode } = await inPowerShell(box, command)
      expect([stdout.trim(), exitCode]).toEqual([REASON, 2])
    },
  )

  test('text outside ASCII goes both ways unchanged', async () => {
    const box = await guarded(ONE_SHOT)
    box.hook('rules', "{ 'pre-tool': ({ tool }) => ({ context: tool.command }) }")
    expect(told(await claudeRuns(box, 'echo é 登 🧗')).context).toContain('echo é 登 🧗')
  })

  test('no objection and a removed launcher are both silent', async () => {
    const box = await guarded(ONE_SHOT)
    expect(await claudeRuns(box, 'ls')).toEqual(SILENCE)
    rmSync(join(box.belayHome, 'bin'), { recursive: true })
    expect(await claudeRuns(box, './deploy')).toEqual(SILENCE)
  })

  test('a refusing hook holds while the package is damaged, and not once it is gone', async () => {
    const box = await guarded({ ...ONE_SHOT, dist: copyOfBuild() })
    box.hook('strict', "{ 'pre-tool': { onFailure: 'refuse', run() {} } }")
    await box.init('claude-code')
    writeFileSync(box.cli, 'process.exit(1)')
    expect(told(await claudeRuns(box, 'ls')).decision).toBe('deny')
    rmSync(box.cli)
    expect(told(await claudeRuns(box, 'ls')).message).toContain('cannot run')
    expect(await claudeRuns(box, 'ls')).toEqual(SILENCE)
  })
})
