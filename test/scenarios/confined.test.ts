import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { listening, startServer } from '../support/processes.ts'
import { DENIED, guarded, Session } from '../support/session.ts'

const hasNamespaces =
  spawnSync('unshare', ['-rmn', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0

const DISKS = {
  'read-only': 'mount --bind ~ ~; mount -o remount,bind,ro ~',
  full: `cd ~/.belay; mount -t tmpfs -o size=2m none ~/.belay; cp -a . ~/.belay; cd /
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

  test('no network is needed', async () => {
    const agent = new Session(await guarded(), 'codex', { through: ['unshare', '-rn'] })
    expect(await agent.shell('./deploy')).toEqual(DENIED)
  })
})
