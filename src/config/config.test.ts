import { writeFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../test/support/scratch.ts'
import { switchedOff } from '../projects/switches.ts'
import { homeAt } from '../system/home.ts'
import { readFlag } from './flags.ts'
import { loadConfig } from './index.ts'
import { EVERYWHERE, isOff, loadSwitches, saveSwitches } from './switches.ts'

const homeWith = (toml) => homeAt(scratch(toml === undefined ? {} : { 'config.toml': toml }))

describe('settings', () => {
  it('capture nothing by default', () => {
    expect(loadConfig(homeWith())).toMatchObject({
      value: { memory: { capture: false, recall: true } },
      problems: [],
    })
  })

  it('read the same with a BOM, CRLF and comments', () => {
    const saved = loadConfig(homeWith('\ufeff# Mine\r\n\r\n[memory]\r\ncapture = true # yes\r\n'))
    expect(saved).toEqual(loadConfig(homeWith('[memory]\ncapture = true')))
    expect(saved.value.memory.capture).toBe(true)
  })

  it('follow an edit', () => {
    const home = homeWith('')
    expect(loadConfig(home).value.memory.recall).toBe(true)
    writeFileSync(home.config, 'memory.recall = false')
    expect(loadConfig(home).value.memory.recall).toBe(false)
  })

  it.each([
    ['memory.captur = true', 'Did you mean capture?'],
    ['memroy.capture = true', 'Did you mean memory?'],
    ['memory.capture = "yes"', 'memory.capture must be true or false'],
    ['server.idle_minutes = -1', 'must be a number from'],
    ['server = 3', 'server must be a table'],
  ])('lose only the faulty line %s', (line, problem) => {
    expect(loadConfig(homeWith(`${line}\nmemory.recall = false`))).toMatchObject({
      value: { memory: { capture: false, recall: false } },
      problems: [expect.stringContaining(problem)],
    })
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
    ['memory.capture = true', true],
    ['guard.secret_files = 3', true],
  ])('of a repository with the fault %j leave capture at %s', (toml, capture) => {
    const repository = scratch({ '.belay/config.toml': toml })
    const { value, problems } = loadConfig(homeWith('memory.capture = true'), repository)
    expect(value.memory.capture).toBe(capture)
    expect(problems.map((problem) => problem.includes('capture is off'))).toEqual([!capture])
  })

  it('can be tightened by a repository, and not loosened', () => {
    const toml = 'memory.capture = true\nmemory.recall = false\nserver.enabled = false'
    const { value, problems } = loadConfig(homeWith(), scratch({ '.belay/config.toml': toml }))
    expect(value).toMatchObject({
      memory: { capture: false, recall: false },
      server: { enabled: true },
    })
    expect(problems).toHaveLength(2)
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
