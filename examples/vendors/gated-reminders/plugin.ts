// Reminds the agent to use an outside MCP memory server. It holds no key and calls no network, and
// it is silent until a call to that server has succeeded once.
import { definePlugin, isCallTo, setting, v } from 'belay-hooks'

const AT_START =
  "Before work that depends on the user's history, search their notes with the notes-memory skill."
const AT_COMPACTION = 'Keep the ids of notes, and mark each outcome that is not saved yet.'
const AT_END = 'If this work is worth keeping, offer to save one short note with save_note.'

export default definePlugin({
  name: 'gated-reminders',
  settings: {
    server: v.optional(v.string(), 'notes'),
    calls: setting.number(10, 1, 1000),
    unattended: setting.flag(false),
  },
  needs: [{ event: 'turn-end', effect: 'continue', to: 'ask for a note at the end of a turn' }],
  hooks: {
    'session-start': (_, { state }) => {
      if (state.user.get('connected')) return { context: AT_START }
    },

    'pre-compact': (_, { state }) => {
      if (state.user.get('connected')) return { context: AT_COMPACTION }
    },

    'post-tool': ({ tool, status }, { settings, state }) => {
      if (status === 'failed') return
      if (isCallTo(tool, settings.server)) {
        state.user.set('connected', true)
        if (tool.mcp?.tool === 'save_note') state.session.set('settled', true)
      } else {
        // One edit is as much work as all the calls that it takes otherwise.
        const work = tool.kind === 'edit' ? settings.calls : 1
        state.session.update<number>('work', (done = 0) => done + work)
      }
    },

    'turn-end': ({ attended }, { settings, state }) => {
      if (!state.user.get('connected') || state.session.get('settled')) return
      if (!attended && !settings.unattended) return
      if ((state.session.get<number>('work') ?? 0) < settings.calls) return
      state.session.set('settled', true)
      return { continue: AT_END }
    },
  },
})
