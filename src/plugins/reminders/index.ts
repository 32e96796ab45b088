import { isOff } from '../../config/switches.ts'
import type { HookEvent } from '../../core/events.ts'
import type { State } from '../../core/plugin.ts'
import type { Builtin, BuiltinContext } from '../builtin.ts'
import { advance, isRealWork, isTrivial, progressOf, startClock, succeeded } from './progress.ts'
import { hasDeclined, hearAnswer, hearOffer, relent } from './refusal.ts'
import { type MemoryServer, OWN, outsideServers, toolOn } from './servers.ts'
import * as wording from './wording.ts'

const DAY_MS = 24 * 3_600_000
const PROOF_LASTS_MS = 30 * DAY_MS
const CALLS_BEFORE_NUDGE = 3

export const reminders: Builtin = {
  name: 'reminders',
  needs: [{ event: 'turn-end', effect: 'continue', to: 'ask for a closing note' }],
  tools: async () => (await import('./close-session.ts')).TOOLS,
  hooks: {
    'session-start'(event, context) {
      if (context.config.reminders.strict) startClock(context.state.session)
      const say = event.reason === 'compact' ? wording.afterCompaction : wording.atStart
      // Belay's own memory is recalled unasked, and so needs no introduction.
      const outside = activeServers(context).filter((server) => server !== OWN)
      return { context: outside.map(say).join('\n') || undefined }
    },

    prompt(event, context) {
      if (servedServers(context).length > 0) hearAnswer(context.state, event)
    },

    'post-tool'(event, context) {
      const servers = servedServers(context)
      if (servers.length === 0) return
      noteSuccess(event, context, servers)
      const { calls, searched } = advance(context.state.session, event, servers)
      if (!context.config.reminders.strict || calls < CALLS_BEFORE_NUDGE) return
      const [server] = activeServers(context)
      if (server && searched.length === 0 && mayNudge(event, context)) {
        return { context: wording.toRecall(server) }
      }
    },

    'pre-compact'(_, context) {
      if (!context.effects.includes('context')) return
      const outside = activeServers(context).filter((server) => server !== OWN)
      return { context: outside.map(wording.beforeCompaction).join('\n') || undefined }
    },

    'turn-end'(event, context) {
      if (event.continued) return hearOffer(context.state, event)
      const mayAsk = event.attended || context.config.reminders.unattended
      if (!mayAsk || !context.effects.includes('continue')) return
      if (hasDeclined(context.state, event.projectId)) return
      return { continue: closeCheck(context) ?? saveCheck(event, context) }
    },
  },
}

/** Outside servers first. Belay's own memory needs no reminder while it captures turns itself. */
function servedServers({ config, off }: BuiltinContext): MemoryServer[] {
  const needsOwn = !isOff(off, 'memory') && (config.reminders.strict || !config.memory.capture)
  return [...outsideServers(config), ...(needsOwn ? [OWN] : [])]
}

/** Those that are known to work, so that nobody is nagged about a server they never connected. */
function activeServers(context: BuiltinContext): MemoryServer[] {
  return servedServers(context).filter((server) => {
    if (server === OWN || server.start) return true
    const worked = context.state.user.get<number>(`worked ${server.name}`) ?? 0
    return Date.now() - worked < PROOF_LASTS_MS
  })
}

function noteSuccess(
  event: HookEvent<'post-tool'>,
  { state }: BuiltinContext,
  servers: MemoryServer[],
): void {
  for (const server of succeeded(event) ? servers : []) {
    const tool = toolOn(server, event.tool)
    if (!tool) continue
    state.user.set(`worked ${server.name}`, Date.now())
    if (server.save.includes(tool)) relent(state, event.projectId)
  }
}

function mayNudge(event: HookEvent, { state, config }: BuiltinContext): boolean {
  return takeTurn(state.session, 'nudged', event, config.reminders.cooldown_seconds * 1000)
}

/** True for one event in each period, even among parallel ones. */
function takeTurn(state: State, key: string, { id }: HookEvent, periodMs: number): boolean {
  type Turn = { by: string; at: number }
  const isRecent = (turn?: Turn): turn is Turn =>
    turn !== undefined && Date.now() - turn.at < periodMs
  if (isRecent(state.get<Turn>(key))) return false
  return (
    state.update<Turn>(key, (last) => (isRecent(last) ? last : { by: id, at: Date.now() })).by ===
    id
  )
}

function closeCheck(context: BuiltinContext): string | undefined {
  if (!context.config.reminders.strict) return undefined
  const progress = progressOf(context.state.session)
  const server = activeServers(context).find(({ close }) => close)
  if (!server || isTrivial(progress) || progress.closed.includes(server.name)) return undefined
  return wording.toClose(server)
}

function saveCheck(event: HookEvent, context: BuiltinContext): string | undefined {
  const { session, user } = context.state
  const progress = progressOf(session)
  if (!isRealWork(progress) || session.get('asked')) return undefined
  const isOwnSatisfied = context.config.memory.capture || progress.saved.length > 0
  const server = activeServers(context).find((each) =>
    each === OWN ? !isOwnSatisfied : !progress.saved.includes(each.name),
  )
  if (!server || !takeTurn(user, 'asked', event, DAY_MS)) return undefined
  session.set('asked', true)
  return wording.toSave(server)
}
