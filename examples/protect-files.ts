// Keeps an agent's editing tools away from generated files, and asks before CI is changed.
import { basename } from 'node:path'
import { definePlugin } from 'belay-hooks'

const LOCKFILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'Cargo.lock', 'uv.lock']

export default definePlugin({
  name: 'protect-files',
  hooks: {
    'pre-tool': {
      match: ['edit', 'delete', 'move'],
      run: ({ tool }) => {
        const lockfile = tool.paths.find((path) => LOCKFILES.includes(basename(path)))
        if (lockfile) {
          return { decision: 'deny', reason: `${lockfile} is generated. Run the package manager.` }
        }
        if (tool.paths.some((path) => path.includes('/.github/workflows/'))) {
          return { decision: 'ask', reason: 'This changes what CI runs.' }
        }
      },
    },
  },
})
