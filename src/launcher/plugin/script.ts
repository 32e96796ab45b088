import { type Host, nativeEvents } from '../../core/host.ts'
import type { PackagedHost } from '../../hosts/packaged.ts'
import { say } from '../cannot-answer.ts'
import { fill } from '../install.ts'
import template from './start.sh'

export const NEEDS = 'Node 22.20, 24.7 or later on the PATH'

const WARNING =
  `Belay's plugin could not set itself up, so nothing is guarded, copied or remembered. It needs ` +
  `${NEEDS}, and to write to ~/.belay. With an older Node, install Belay with npm in its place.`

/** The script that every hook of Belay's own plugin runs, and its MCP server too. */
export function startScript(version: string, hosts: readonly PackagedHost[]): string {
  const starts = hosts.flatMap(({ host }) => sessionStartsOf(host))
  const withBoth = hosts.filter(({ packaging }) => packaging.runsBothServers)
  return fill(template, {
    VERSION: version,
    SESSION_STARTS: [...new Set(starts)].join(' | '),
    SECOND_SERVERS: withBoth.map(({ host }) => `'standby ${host.id} mcp'`).join(' | '),
    WARNINGS: hosts.flatMap(({ host }) => warningsFor(host)).join('\n'),
  })
}

function sessionStartsOf(host: Host): string[] {
  return [...nativeEvents(host)].flatMap(([native, name]) =>
    name === 'session-start' ? native : [],
  )
}

/** Where a host shows no message, the agent is asked to pass it on. */
function warningsFor(host: Host): string[] {
  const { capabilities, encode } = host.protocol
  const answer = capabilities['session-start']?.effects.includes('message')
    ? { message: WARNING }
    : { context: `Tell the user this: ${WARNING}` }
  return sessionStartsOf(host).map((native) => {
    const reply = encode(answer, { name: 'session-start', native, env: {} })
    return `  ' ${host.id} ${native}') ${say(reply)} ;;`
  })
}
