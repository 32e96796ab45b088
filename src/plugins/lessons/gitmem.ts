import type { HookEvent } from '../../core/events.ts'
import type { BuiltinContext } from '../builtin.ts'
import { outsideServers, toolOn } from '../reminders/servers.ts'

const SCARS = /"scars"\s*:\s*\[\s*[{"]|\b[1-9]\d* (\w+ )?scars?\b/i
const REJECTION = /\bREJECTED\b|"valid"\s*:\s*false/

/** Follows a gitmem server's `recall` and `confirm_scars`, to know whether scars are unanswered. */
export function followScars(
  event: HookEvent<'post-tool'>,
  { config, state }: BuiltinContext,
): void {
  const { tool, status, output = '' } = event
  if (status === 'failed') return
  for (const server of outsideServers(config).filter(({ preset }) => preset === 'gitmem')) {
    const name = tool.mcp?.server === 'unknown' ? tool.mcp.tool : toolOn(server, tool)
    if (name === 'recall' && SCARS.test(output)) state.session.set('scars', server.name)
    if (name === 'confirm_scars' && !REJECTION.test(output)) state.session.delete('scars')
  }
}

export function unansweredScars({ config, state }: BuiltinContext): string | undefined {
  const isInUse = outsideServers(config).some(({ preset }) => preset === 'gitmem')
  return isInUse ? state.session.get<string>('scars') : undefined
}
