import { setting } from '../../core/setting.ts'

export const AUDIT_TABLE = {
  name: 'audit',
  settings: {
    keep_days: setting.number(90, 1, 36_500),
    keep_entries: setting.number(2_000_000, 1000, 100_000_000),
  },
}
