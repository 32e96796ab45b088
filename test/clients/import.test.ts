import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLIENT_IDS, isInstalled } from '../rig/index.ts'
import { sandbox } from '../support/index.ts'
import { play } from './play.ts'

const IDS = [...CLIENT_IDS, 'cline']
const COMMAND = `if grep -q '"file_path":"/[^"]*/yarn.lock"'; then
  echo "ran $HOME" >> "$CLAUDE_PROJECT_DIR/runs"; echo LOCK-REASON >&2; exit 2
fi`

test.for(IDS)("a hook of Claude Code's denies a write once on %s", async (id, { skip }) => {
  skip(!isInstalled(id))
  const box = sandbox()
  const PreToolUse = [{ matcher: 'Edit|Write', hooks: [{ type: 'command', command: COMMAND }] }]
  box.write('.claude/settings.json', JSON.stringify({ hooks: { PreToolUse } }))
  await box.init(id)
  await box.belay(['plugin', 'import', '--yes'])
  const files = ['yarn.lock', 'notes.txt'].map((name) => `${box.project}/${name}`)
  const run = await play(
    box,
    id,
    files.map((path) => ({ write: { path, content: 'one\n' } })),
  )
  expect(run.modelSaw('LOCK-REASON')).toBe(true)
  expect(files.map(existsSync)).toEqual([false, true])
  expect(box.read('project/runs')).toBe(`ran ${box.home}\n`)
})
