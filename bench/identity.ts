import { randomUUID } from 'node:crypto'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { callTool, connect } from './mcp.ts'
import { interleave, median, medianOf } from './measure.ts'
import { heading, report } from './report.ts'
import { inSandbox, payloadOf, registered } from './setup.ts'

const STATUSES = 20

export async function identity(): Promise<void> {
  heading('A new session, warm')
  await inSandbox([claudeCode], (plain) =>
    inSandbox([claudeCode], async (enabled) => {
      await enabled.belay(['identity', 'enable'])
      for (const box of [plain, enabled]) await box.warm()
      const start = (box: typeof plain) =>
        registered(box, claudeCode, 'session-start', () =>
          payloadOf(box, claudeCode, 'session-start', { session: randomUUID() }),
        )
      const times = interleave({ without: start(plain), with: start(enabled) }, 100)
      report('without identity', median(times.without), 'ms')
      report('added by making an account', median(times.with) - median(times.without), 'ms', {
        atMost: 10,
      })
      report('post_status', await timeStatuses(enabled), 'ms')
    }),
  )
}

async function timeStatuses(box: Sandbox): Promise<number> {
  const ids = Array.from({ length: STATUSES }, () => randomUUID())
  const call = {
    ...payloadOf(box, claudeCode, 'pre-tool', {}),
    tool_name: 'mcp__belay__post_status',
  }
  for (const id of ids) {
    registered(box, claudeCode, 'pre-tool', () => ({ ...call, tool_use_id: id }))()
  }
  const client = await connect(box)
  const post = (): Promise<void> =>
    callTool(client, 'post_status', { text: 'Done.' }, { 'claudecode/toolUseId': ids.pop() })
  try {
    return await medianOf(STATUSES, post)
  } finally {
    await client.close()
  }
}
