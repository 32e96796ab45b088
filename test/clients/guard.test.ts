import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { ALL_CLIENT_IDS, isInstalled } from '../rig/index.ts'
import { play, wired } from './play.ts'

describe.each(ALL_CLIENT_IDS)('%s', (id) => {
  test.runIf(isInstalled(id))(
    'the guard saves uncommitted work, and a lesson holds a tag',
    async () => {
      const box = await wired(id)
      box.write('project/src/draft.ts', 'a day of work')
      const added = await box.belay([
        'lesson',
        'add',
        'Bump the version first',
        '--when',
        'git tag',
        '--json',
      ])
      const evidence = 'The version in package.json is already bumped.'
      const answers = [{ id: JSON.parse(added.stdout).id, verdict: 'applying', evidence }]

      const run = await play(box, id, [
        { shell: 'rm -rf src' },
        { shell: 'git tag held' },
        { shell: 'git tag still-held' },
        { mcp: { server: 'belay', tool: 'confirm_lessons', input: { answers } } },
        { shell: 'git tag answered' },
      ])
      expect(existsSync(`${box.project}/src/draft.ts`)).toBe(true)
      expect(run.modelSaw('src/draft.ts')).toBe(true)
      expect(run.modelSaw('Bump the version first')).toBe(true)
      expect(box.git(box.project, 'tag')).toBe('answered\n')
      const denials = JSON.parse((await box.belay(['log', '--json', '--type', 'denied'])).stdout)
      expect(denials.map(({ by, host }) => [by, host])).toEqual([
        ['guard', id],
        ['lessons', id],
        ['lessons', id],
      ])
    },
  )
})
