import { STATE_SCHEMA } from '../store/state.ts'
import type { Joiner } from './join.ts'

/** Plugins' project state, whose slots are `[plugin, projectId, key]`. The project that stays wins. */
export const stateJoiner: Joiner = {
  move({ store, from, into }) {
    const database = store.open(STATE_SCHEMA)
    const query = "SELECT slot FROM state WHERE json_array_length(slot) = 3 AND slot ->> '$[1]' = ?"
    for (const { slot } of database.all<{ slot: string }>(query, from)) {
      const [plugin, , key]: string[] = JSON.parse(slot)
      const moved = JSON.stringify([plugin, into, key])
      database.run('UPDATE OR IGNORE state SET slot = ? WHERE slot = ?', moved, slot)
      database.run('DELETE FROM state WHERE slot = ?', slot)
    }
  },
}
