import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLIENT_IDS, isInstalled } from '../rig/index.ts'
import { addOverlay, allow } from '../support/trust.ts'
import { play, wired } from './play.ts'

const HOOK = `case $1 in
  session-start) echo '{"context": "OVERLAY-CONTEXT"}' ;;
  pre-tool) if grep -q forbidden; then echo '{"decision": "deny", "reason": "OVERLAY-REASON"}'; fi ;;
esac`

test.for(CLIENT_IDS)('one overlay runs unchanged on %s', async (id, { skip }) => {
  skip(!isInstalled(id))
  const box = await wired(id)
  await addOverlay(box, 'team', { 'overlay.cfg': '[hooks]\npre-tool = {}', 'hook.sh': HOOK })
  await allow(box, 'team')
  const run = await play(box, id, [{ shell: 'touch forbidden' }, { shell: 'touch fine' }])
  expect(['OVERLAY-CONTEXT', 'OVERLAY-REASON'].map((text) => run.modelSaw(text))).toEqual([
    true,
    true,
  ])
  expect(['forbidden', 'fine'].map((file) => existsSync(`${box.project}/${file}`))).toEqual([
    false,
    true,
  ])
})
