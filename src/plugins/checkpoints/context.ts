import { loadConfig } from '../../config/index.ts'
import { readTable } from '../../config/table.ts'
import { CHECKPOINTS_TABLE } from './settings.ts'
import type { CheckpointContext } from './tree.ts'

/** For a command, the page or another plugin. This plugin's own hooks are given such a context. */
export function checkpointsOf({
  home,
  store,
}: Pick<CheckpointContext, 'home' | 'store'>): CheckpointContext {
  const config = loadConfig(home).value
  return { home, store, config, settings: readTable(CHECKPOINTS_TABLE, config).value }
}
