// In a pnpm project, turns the common npm commands into pnpm's.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { definePlugin } from 'belay-hooks'

// Anchored at the start of the line, so that a commit message which mentions npm is left alone.
const TRANSLATIONS: [RegExp, string][] = [
  [/^npm ci(?= |$)/, 'pnpm install --frozen-lockfile'],
  [/^npm (?:install|i)(?= |$)/, 'pnpm install'],
  [/^npm uninstall(?= )/, 'pnpm remove'],
  [/^npm (run|test)(?= |$)/, 'pnpm $1'],
]

export default definePlugin({
  name: 'npm-to-pnpm',
  hooks: {
    'pre-tool': {
      match: ['execute'],
      run: ({ tool: { command: line = '' }, worktree }) => {
        const translation = TRANSLATIONS.find(([pattern]) => pattern.test(line))
        if (!translation || !existsSync(join(worktree, 'pnpm-lock.yaml'))) return
        const command = line.replace(...translation)
        return { command, context: `This project uses pnpm, so the command became: ${command}` }
      },
    },
  },
})
