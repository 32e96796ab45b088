import { writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { checkSettings } from '../doctor/settings.ts'
import { isCapturing, MEMORY_TABLE } from '../plugins/memory/settings.ts'
import { recordingFor } from '../plugins/recording.ts'
import { placeOfRule, readRules } from '../plugins/rules/rule.ts'
import { switchedOff } from '../projects/switches.ts'
import { homeAt } from '../system/home.ts'
import { readFlag } from './flags.ts'
import { loadConfig } from './index.ts'
import { EVERYWHERE, isOff, loadSwitches, saveSwitches } from './switches.ts'
import { readTable } from './table.ts'

const homeWith = (toml) => homeAt(scratch(toml === undefined ? {} : { 'config.toml': toml }))

const memoryIn = (home, repository) =>
  readTable(MEMORY_TABLE, loadConfig(home, repository).value).value

describe('settings', () => {
  it('capture nothing by default', async () => {
    expect(memoryIn(homeWith())).toEqual({ capture: false, recall: true })
    expect(await checkSettings(homeWith())).toEqual([])
  })

  it('read the same with a BOM, CRLF and comments', async () => {
    const home = homeWith('\ufeff# Mine\r\n\r\n[memory]\r\ncapture = true # yes\r\n')
    expect(memoryIn(home)).toEqual({ capture: true, recall: true })
    expect(await checkSettings(home)).toEqual([])
  })

  it('follow an edit', () => {
    const home = homeWith('')
    expect(memoryIn(home).recall).toBe(true)
    writeFileSync(home.config, 'memory.recall = false')
    expect(memoryIn(home).recall).toBe(false)
  })

  it.each([
    ['memory.captur = true', 'Did you mean capture?'],
    ['memroy.capture = true', 'Did you mean memory?'],
    ['memory.capture = "yes"', 'memory.capture must be true or false'],
    ['server.idle_minutes = -1', 'must be a number from'],
    ['server = 3', 'server must be a table'],
    ['server = [{ enabled = false }]', 'server must be a table'],
    ['guard.off = ["git", 3]', 'guard.off.1 must be a list of strings'],
    ['reminders.servers.wiki.serch = ["find"]', 'Did you mean search?'],
  ])('lose only the faulty line %s', async (line, problem) => {
    const home = homeWith(`${line}\nmemory.recall = false`)
    expect(memoryIn(home)).toEqual({ capture: false, recall: false })
    expect(await checkSettings(home)).toEqual([expect.stringContaining(problem)])
  })

  it.each([
    '[[rules]]\ncommand = "git push\ndecision = "ask"',
    '[[rules]]\ncommand = "git push"\ndecision = ask',
    '[[rules]\ncommand = "git push"',
    '[guard]\noff = ["git"',
    '[guard]\noff = ["git"]\n[guard]\noff = []',
  ])('lose only the table that does not parse: %j', (faulty) => {
    const rule = (command) => `[[rules]]\ncommand = "${command}"\ndecision = "deny"`
    const toml = [rule('first'), faulty, rule('last'), '[memory]\nrecall = false'].join('\n')
    const home = homeWith(toml)
    const { value: config, problems } = loadConfig(home)
    expect(problems).toEqual([expect.stringContaining('the others still apply')])
    expect(config.user.tables.guard).toBeUndefined()
    expect(memoryIn(home).recall).toBe(false)

    const rules = readRules(config).value
    const lastLine = toml.split('\n').lastIndexOf('[[rules]]') + 1
    expect(rules.map(({ written }) => written.command)).toEqual(['first', 'last'])
    expect(placeOfRule(rules[1])).toBe(`${home.config}, line ${lastLine}`)
  })

  it.each([
    ['', 90],
    ['[audit]\nkeep_days = 365\n[guard]\noff = 1', 365],
    ['[audit]\nkeep_days = "365"', 36_500],
    ['[audit]\nkeepdays = 365', 36_500],
    ['[audit]\nkeep_days = 365 days', 36_500],
  ])('drop no audit entry by a default that stands in for a mistake: %j', (toml, days) => {
    const config = loadConfig(homeWith(toml)).value
    expect(recordingFor(config, []).retention.keep_days).toBe(days)
  })

  it.each([
    '[memory]\ncapture = true\n[memory]\ncapture = false',
    '[memory]\ncapture = true\n[ memory ]\ncapture = flase',
    'memory.capture = false\n[memory]\ncapture = true',
  ])('capture nothing when %j leaves it in doubt', (toml) => {
    expect(memoryIn(homeWith(toml)).capture).toBe(false)
  })

  it('name the line that does not parse, and do not quote it', () => {
    const [problem] = loadConfig(homeWith('\npassword = "hunter2')).problems
    expect(problem).toContain('config.toml, line 2')
    expect(problem).not.toContain('hunter2')
  })

  it.each([
    ['memory.capture\u00a0= true', 'line 1: it has a no-break space'],
    ['\nidentity.zone = “a.test”', 'line 2: it has curly quotes'],
    ['```toml\n[memory]\n```', 'line 1: it has a Markdown fence'],
    ['[memory]\rcapture = true\r', 'line 1: its lines end in a bare CR'],
    ['a = "“\u00a0" b\r\n', 'line 1: not valid TOML'],
  ])('name what an editor hides in %j', (toml, cause) => {
    const home = homeWith(toml)
    expect(loadConfig(home).problems).toEqual([expect.stringContaining(cause)])
    expect(() => readFlag(home, { table: 'memory', key: 'capture' })).toThrow(cause)
  })

  it.each([
    ['memory.capture\u00a0= false', false],
    ['memory.capture = false\nguard.secret_files = [', false],
    ['memory.capture = "false"', false],
    ['[Memory]\ncapture = false', false],
    ['[memory]\nCapture = false', false],
    ['[memory]\nenabled = false', false],
    ['capture = false', false],
    ['memory = false', false],
    ['[guard]\nsecret_files = []\ncapture = false', false],
    ['memory.capture = true', true],
    ['guard.secret_files = 3', true],
  ])('of a repository with the fault %j leave capture at %s', async (toml, capture) => {
    const repository = scratch({ '.belay/config.toml': toml })
    const home = homeWith('memory.capture = true')
    expect(isCapturing(loadConfig(home, repository).value, [])).toBe(capture)
    const problems = await checkSettings(home, repository)
    const saysOff = problems.map((problem) => problem.includes('capture is off'))
    expect(saysOff.sort()).toEqual(capture ? [false] : [false, true])
  })

  it('can be tightened by a repository, and not loosened', async () => {
    const toml = 'memory.capture = true\nmemory.recall = false\nserver.enabled = false'
    const [home, repository] = [homeWith(), scratch({ '.belay/config.toml': toml })]
    expect(memoryIn(home, repository)).toEqual({ capture: false, recall: false })
    expect(loadConfig(home, repository).value.server.enabled).toBe(true)
    expect(await checkSettings(home, repository)).toHaveLength(2)
  })
})

describe('switches', () => {
  it('add up from everywhere, the project and the variable', () => {
    const home = homeWith()
    saveSwitches(home, { [EVERYWHERE]: ['audit'], '/here': ['memory'], '/there': ['all'] })
    expect(switchedOff(home, { projectId: '/here' }, ' x, y,')).toEqual([
      'audit',
      'memory',
      'x',
      'y',
    ])
    expect(isOff(switchedOff(home, { projectId: '/here' }), 'guard')).toBe(false)
    expect(isOff(switchedOff(home, { projectId: '/there' }), 'guard')).toBe(true)
  })

  it('are not taken for on when their file is damaged', () => {
    expect(() => loadSwitches(homeAt(scratch({ 'switches.json': '{' })))).toThrow('is damaged')
  })
})
