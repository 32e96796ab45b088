// Shows a desktop notification when an agent needs you, on macOS and Linux.
import { execFile } from 'node:child_process'
import { basename } from 'node:path'
import { promisify } from 'node:util'
import { definePlugin } from 'belay-hooks'

const run = promisify(execFile)

export default definePlugin({
  name: 'notify-when-waiting',
  // A hook gets only the variables that it names, and `notify-send` finds the desktop by these.
  variables: ['DBUS_SESSION_BUS_ADDRESS', 'DISPLAY', 'XDG_RUNTIME_DIR'],
  hooks: {
    waiting: async ({ host, project, reason }, { env }) => {
      const need = reason === 'question' ? 'has a question' : 'needs your permission'
      const text = `${host} ${need} in ${basename(project)}`
      if (process.platform === 'darwin') {
        const script = 'on run argv\ndisplay notification (item 1 of argv)\nend run'
        await run('osascript', ['-e', script, text])
      } else {
        await run('notify-send', [text], { env: { ...process.env, ...env } })
      }
    },
  },
})
