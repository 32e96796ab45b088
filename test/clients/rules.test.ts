import { describe, expect, test } from 'vitest'
import { CLIENT_IDS, isInstalled } from '../rig/index.ts'
import { play, wired } from './play.ts'

describe.each([...CLIENT_IDS, 'cline'])('%s', (id) => {
  test.runIf(isInstalled(id))('a rule holds a call until a command has succeeded', async () => {
    const box = await wired(id)
    box.write('.belay/config.toml', '[[rules]]\ncommand = "echo ship"\nrequires = "ls ready"\n')
    await play(box, id, [
      { shell: 'ls ready' },
      { shell: 'echo ship early >> shipped' },
      { shell: 'touch ready' },
      { shell: 'ls ready' },
      { shell: 'echo ship late >> shipped' },
    ])
    expect(box.read('project/shipped')).toBe('ship late\n')
  })
})
