import { type HookContext, type HookEvent, isCallTo, v } from 'belay-hooks'

const SCARS = /"scars"\s*:\s*\[\s*[{"]|\b[1-9]\d* (\w+ )?scars?\b/i
const REJECTION = /\bREJECTED\b|"valid"\s*:\s*false/

/** The user names memory servers in the settings of `reminders`, which reports any mistake there. */
const SERVERS = v.fallback(v.record(v.string(), v.object({ preset: v.optional(v.string()) })), {})

function gitmemServers({ settingsOf }: HookContext): string[] {
  const servers = Object.entries(v.parse(SERVERS, settingsOf('reminders').servers ?? {}))
  return servers.filter(([name, { preset = name }]) => preset === 'gitmem').map(([name]) => name)
}

/** Follows a gitmem server's `recall` and `confirm_scars`, to know whether scars are unanswered. */
export function followScars(event: HookEvent<'post-tool'>, context: HookContext): void {
  const { tool, status, output = '' } = event
  const server = gitmemServers(context).find((name) => isCallTo(tool, name))
  if (!server || status === 'failed') return
  const { session } = context.state
  if (tool.mcp?.tool === 'recall' && SCARS.test(output)) session.set('scars', server)
  if (tool.mcp?.tool === 'confirm_scars' && !REJECTION.test(output)) session.delete('scars')
}

export function serverWithOpenScars(context: HookContext): string | undefined {
  const isInUse = gitmemServers(context).length > 0
  return isInUse ? context.state.session.get<string>('scars') : undefined
}
