// Formats the files that an agent has edited, and tells it when their text has changed.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { extname, sep } from 'node:path'
import { definePlugin, v } from 'belay-hooks'

const FORMATTERS = { '.go': ['gofmt', '-w'], '.py': ['ruff', 'format'], '.rs': ['rustfmt'] }

export default definePlugin({
  name: 'format-after-edit',
  // For example: formatters = { ".ts" = ["prettier", "--write"] }
  settings: { formatters: v.optional(v.record(v.string(), v.array(v.string())), FORMATTERS) },
  hooks: {
    'post-tool': {
      match: ['edit'],
      run({ tool, status, worktree }, { settings, dryRun, report }) {
        if (status === 'failed' || dryRun) return
        const changed: string[] = []
        for (const path of tool.paths) {
          const [program, ...args] = settings.formatters[extname(path)] ?? []
          if (!program || !path.startsWith(worktree + sep) || !existsSync(path)) continue
          const before = readFileSync(path)
          const { error } = spawnSync(program, [...args, path], { cwd: worktree, timeout: 10_000 })
          if (error) report(`${program} could not be run: ${error.message}`)
          if (!before.equals(readFileSync(path))) changed.push(path)
        }
        if (changed.length > 0) {
          return { context: `Formatted ${changed.join(', ')}. Read again before the next edit.` }
        }
      },
    },
  },
})
