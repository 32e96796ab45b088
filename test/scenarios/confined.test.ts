import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { quote } from '../../src/system/quote.ts'
import { listening, startServer } from '../support/processes.ts'
import { DENIED, guarded, Session } from '../support/session.ts'

const hasNamespaces =
  spawnSync('unshare', ['-rmn', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0

const DISKS = {
  'read-only': 'mount --bind ~ ~; mount -o remount,bind,ro ~',
  full: `cd ~/.belay; mount -t tmpfs -o size=8m none ~/.belay; cp -a . ~/.belay; cd /
         if cat /dev/zero >~/.belay/filler 2>/dev/null; then exit 1; fi`,
}

const on = (disk) => ['unshare', '-rm', 'sh', '-ec', `${DISKS[disk]}\nexec "$@"`, 'sh']

describe.skipIf(!hasNamespaces)('in a namespace (needs unshare)', () => {
  test.each(Object.keys(DISKS))('a %s home changes no verdict', async (disk) => {
    const box = await guarded()
    box.hook(
      'counter',
      `{ 'pre-tool': { onFailure: 'refuse', run(_, { state }) {
      state.session.update('calls', (calls = 0) => calls + 1)
    } } }`,
    )
    const agent = new Session(box, 'codex', { through: on(disk) })
    expect(await agent.shell('./deploy')).toMatchObject(DENIED)
    expect(await agent.shell('ls')).toEqual({
      message: expect.stringContaining('could not be kept'),
    })
    expect(await agent.prompt('Why is it slow?')).not.toHaveProperty('decision')
    expect(await agent.stop()).not.toHaveProperty('decision')

    await startServer(box)
    await new Session(box).shell('ls')
    expect(await agent.shell('./deploy')).toMatchObject(DENIED)
    await listening(box)
  })

  test('a disk that fills under a running server changes no verdict, and is named', async () => {
    const box = await guarded()
    box.write('project/src/draft.ts', 'draft')
    const agent = new Session(box)
    const send = (command) =>
      `printf %s ${quote(JSON.stringify(agent.shellPayload(command)))} | sh -c "$1"`
    const steps = {
      deploy: send('./deploy'),
      remove: send('rm -rf src'),
      search: '"$2" "$3" memory search redis',
      add: '"$2" "$3" memory add "Redis holds the lock."',
      doctor: '"$2" "$3" doctor',
      stop: '"$2" "$3" server stop',
      log: 'cat /dev/zero >>~/.belay/filler 2>/dev/null; "$2" "$3" log',
    }
    const script = [
      // The bytecode caches alone take about 4 MB, and the server must start before the disk is full.
      'cd ~/.belay; mount -t tmpfs -o size=16m none ~/.belay; cp -a . ~/.belay; cd ~/project',
      send('./deploy'),
      'until "$2" "$3" server status | grep -q "with pid"; do sleep 0.1; done',
      send('./deploy'),
      'cat /dev/zero >~/.belay/filler',
      ...Object.entries(steps).map(([name, step]) => `(${step}) >~/${name}.txt 2>&1`),
    ]
    const args = [box.registered('claude-code', 'PreToolUse'), process.execPath, box.cli]
    await box.run(['unshare', '-rm', 'sh', '-c', script.join('\n'), 'sh', ...args])

    expect(box.read('deploy.txt')).toMatch(/"deny".*CI deploys/)
    expect(box.read('remove.txt')).toMatch(/"deny".*src\/draft\.ts/)
    expect(box.read('stop.txt')).toBe('The server has stopped.\n')
    expect(box.read('doctor.txt')).toMatch(/\.db .*free space/i)
    expect(box.read('search.txt')).toContain('Nothing is remembered')
    expect(box.read('add.txt')).toMatch(/^belay: .*memory\.db .*free space.*\n$/i)
    expect(box.read('log.txt')).toMatch(/DENIED|^belay: .*events\.db .*free space.*\n$/i)
  })

  test('no network is needed', async () => {
    const agent = new Session(await guarded(), 'codex', { through: ['unshare', '-rn'] })
    expect(await agent.shell('./deploy')).toEqual(DENIED)
  })
})
