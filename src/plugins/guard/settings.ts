import type { Parsed } from '../../core/plugin.ts'
import { setting } from '../../core/setting.ts'

export const GUARD_TABLE = {
  name: 'guard',
  settings: {
    off: setting.list(),
    disposable: setting.list(),
    protected_branches: setting.list(),
    secret_files: setting.list(),
  },
  repositorySettings: ['protected_branches', 'secret_files'],
}

export type GuardSettings = Parsed<typeof GUARD_TABLE.settings>
