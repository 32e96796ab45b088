import { join } from 'node:path'
import { expect } from 'vitest'
import { PACKAGED } from '../../src/hosts/packaged.ts'
import { GIT_PORT, runCommands } from '../rig/publishing/index.ts'

/** Publishes builds as git repositories, and types the commands of their INSTALL.md into a client. */
export function marketplace(box, id) {
  const repositories = join(box.root, 'git')
  const { packaging } = PACKAGED.find(({ host }) => host.id === id)

  async function publish(name, source, tag = 'v1') {
    const out = join(repositories, `plugins/${name}.git`)
    const built = await box.belay(['plugin', 'build', ...[source].flat(), '--out', out])
    expect(built.exitCode, built.stderr).toBe(0)
    box.git(out, 'init', '--quiet', '--initial-branch=main')
    box.git(out, 'add', '--all')
    box.git(out, 'commit', '--quiet', '--message=Release')
    box.git(out, 'tag', tag)
    return out
  }

  function type(step, name) {
    const url = `http://127.0.0.1:${GIT_PORT}/plugins/${name}.git`
    const commands = packaging.commands(name)[step]
    const lines = commands.map((line) => line.replace('URL', url).replace('TAG', 'v2'))
    return runCommands(id, { home: box.home, cwd: box.project, repositories, lines })
  }

  return { publish, type }
}
