import { describe, expect, test } from 'vitest'
import { ALL_CLIENT_IDS, isInstalled } from '../rig/index.ts'
import { contentsOf } from '../support/work.ts'
import { play, wired } from './play.ts'

describe.each(ALL_CLIENT_IDS)('%s', (id) => {
  test.runIf(isInstalled(id))('belay undo brings back what a script deleted', async () => {
    const box = await wired(id)
    box.write('project/src/draft.ts', 'a day of work')
    box.write('project/.env', 'PORT=1')
    box.write('project/.gitignore', '.env\n')
    box.write('project/tidy.pl', "unlink glob('src/*'), '.env';\n")
    const before = contentsOf(box.project)

    await play(box, id, [
      { shell: 'echo probe > probe.ts' },
      { shell: 'rm probe.ts' },
      { shell: 'perl tidy.pl' },
    ])
    expect(Object.keys(contentsOf(box.project))).toEqual(['.gitignore', 'src', 'tidy.pl'])
    const { calls } = JSON.parse((await box.belay(['undo', '--yes', '--json'])).stdout)
    expect(calls).toMatchObject([{ host: id, call: 'perl tidy.pl', isFinished: true }])
    expect(contentsOf(box.project)).toEqual(before)
  })
})
