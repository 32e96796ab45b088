import { definePlugin, type HookEvent, type State } from 'belay-hooks'
import { closeSession } from './close-session.ts'
import { advance, isRealWork, isTrivial, progressOf, startClock, succeeded } from './progress.ts'
import { forgetDecline, hasDeclined, hearAnswer, hearOffer } from './refusal.ts'
import { isSearch, type MemoryServer, OWN, outsideServers, toolOn } from './servers.ts'
import { type Context, SETTINGS } from './settings.ts'
import * as wording from './wording.ts'

const DAY_MS = 24 * 3_600_000
const COUNTS_AS_WORKING_MS = 30 * DAY_MS
const CALLS_BEFORE_NUDGE = 3

export const reminders = definePlugin({
  name: 'reminders',
  settings: SETTINGS,
  needs: [{ event: 'turn-end', effect: 'continue', to: 'ask for a closing note' }],
  tools: { close_session: closeSession },
  hooks: {
    'session-start'(event, context) {
      if (context.settings.strict) startClock(context.state.session)
      const say = event.reason === 'compact' ? wording.afterCompaction : wording.atStart
      // Belay's own memory is recalled unasked, and so needs no introduction.
      const outside = activeServers(context).filter((server) => server !== OWN)
      return { context: outside.map(say).join('\n') || undefined }
    },

    prompt(event, context) {
      if (servedServers(context).length > 0) {
        context.onCommit(() => hearAnswer(context.state, event))
      }
    },

    'post-tool'(event, context) {
      const servers = servedServers(context)
      if (servers.length === 0) return
      noteSuccess(event, context, servers)
      if (servers.some((server) => isSearch(server, event.tool))) context.record({ type: 'LOOKED' })
      const { calls, searched } = advance(context.state.session, event, servers)
      if (!context.settings.strict || calls < CALLS_BEFORE_NUDGE) return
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
      const mayAsk = event.attended || context.settings.unattended
      if (!mayAsk || !context.effects.includes('continue')) return
      if (hasDeclined(context.state)) return
      return { continue: closeCheck(context) ?? saveCheck(event, context) }
    },
  },
})

/** Outside servers first. Belay's own memory needs no reminder while it captures turns itself. */
function servedServers({ settings, memory }: Context): MemoryServer[] {
  const needsOwn = memory.isOn && (settings.strict || !memory.isCapturing)
  return [...outsideServers(settings), ...(needsOwn ? [OWN] : [])]
}

/** Those that are known to work, so that nobody is nagged about a server they never connected. */
function activeServers(context: Context): MemoryServer[] {
  return servedServers(context).filter((server) => {
    if (server === OWN || server.start) return true
    const worked = context.state.user.get<number>(`worked ${server.name}`) ?? 0
    return Date.now() - worked < COUNTS_AS_WORKING_MS
  })
}

function noteSuccess(
  event: HookEvent<'post-tool'>,
  { state }: Context,
  servers: MemoryServer[],
): void {
  for (const server of succeeded(event) ? servers : []) {
    const tool = toolOn(server, event.tool)
    if (!tool) continue
    state.user.set(`worked ${server.name}`, Date.now())
    if (server.save.includes(tool)) forgetDecline(state)
  }
}

function mayNudge(event: HookEvent, { state, settings }: Context): boolean {
  return oncePerPeriod(state.session, 'nudged', event, settings.cooldown_seconds * 1000)
}

/** True for one event in each period, even among parallel ones. */
function oncePerPeriod(state: State, key: string, { id }: HookEvent, periodMs: number): boolean {
  type Claim = { by: string; at: number }
  const isRecent = (claim?: Claim): claim is Claim =>
    claim !== undefined && Date.now() - claim.at < periodMs
  if (isRecent(state.get<Claim>(key))) return false
  const claim = state.update<Claim>(key, (last) =>
    isRecent(last) ? last : { by: id, at: Date.now() },
  )
  return claim.by === id
}

function closeCheck(context: Context): string | undefined {
  if (!context.settings.strict) return undefined
  const progress = progressOf(context.state.session)
  const server = activeServers(context).find(({ close }) => close)
  if (!server || isTrivial(progress) || progress.closed.includes(server.name)) return undefined
  return wording.toClose(server)
}

function saveCheck(event: HookEvent, context: Context): string | undefined {
  const { session, user } = context.state
  const progress = progressOf(session)
  if (!isRealWork(progress) || session.get('asked')) return undefined
  const isOwnSatisfied = context.memory.isCapturing || progress.saved.length > 0
  const server = activeServers(context).find((each) =>
    each === OWN ? !isOwnSatisfied : !progress.saved.includes(each.name),
  )
  if (!server || !oncePerPeriod(user, 'asked', event, DAY_MS)) return undefined
  session.set('asked', true)
  return wording.toSave(server)
}
