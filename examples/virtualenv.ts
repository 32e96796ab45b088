// Points the agent at the checkout's Python virtual environment, if it has one.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { definePlugin } from 'belay-hooks'

export default definePlugin({
  name: 'virtualenv',
  hooks: {
    'session-start': ({ worktree }) => {
      const folder = join(worktree, '.venv')
      if (!existsSync(folder)) return
      return { context: `Run Python as ${join(folder, 'bin/python')}.` }
    },
  },
})
