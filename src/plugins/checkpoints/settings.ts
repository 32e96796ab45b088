import type { Parsed } from '../../core/plugin.ts'
import { setting } from '../../core/setting.ts'

export const MEGABYTE = 1024 * 1024

export const CHECKPOINTS_TABLE = {
  name: 'checkpoints',
  settings: {
    keep_days: setting.number(14, 1, 3650),
    max_total_mb: setting.number(2048, 1, 1_000_000),
    max_file_mb: setting.number(25, 0.001, 200),
  },
}

export type CheckpointSettings = Parsed<typeof CHECKPOINTS_TABLE.settings>
