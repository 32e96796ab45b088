import { definePlugin } from 'belay-hooks'
import { confirmLessons } from './confirm-lessons.ts'
import { gate } from './gate.ts'
import { followScars } from './gitmem.ts'
import { SETTINGS } from './settings.ts'

export const lessons = definePlugin({
  name: 'lessons',
  settings: SETTINGS,
  repositorySettings: ['commands', 'paths'],
  needs: [{ event: 'pre-tool', effect: 'deny', to: 'hold a call for its lessons' }],
  tools: { confirm_lessons: confirmLessons },
  hooks: {
    'pre-tool': { match: ['edit', 'delete', 'move', 'execute', 'switch_mode', 'other'], run: gate },
    'post-tool': { match: ['other'], run: followScars },
  },
})
