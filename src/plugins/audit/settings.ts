import { setting } from '../../core/setting.ts'

export const LONGEST_RETENTION = { keep_days: 36_500, keep_entries: 100_000_000 }

export const AUDIT_TABLE = {
  name: 'audit',
  settings: {
    keep_days: setting.number(90, 1, LONGEST_RETENTION.keep_days),
    keep_entries: setting.number(2_000_000, 1000, LONGEST_RETENTION.keep_entries),
  },
}
