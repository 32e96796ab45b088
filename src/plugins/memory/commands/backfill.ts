import { count } from '../../../core/text.ts'
import { currentHome } from '../../../system/home.ts'
import { currentMachine } from '../../../system/machine.ts'
import { pretty, print, warn } from '../../../terminal/output.ts'
import { withProgress } from '../../../terminal/progress.ts'
import { prettyCurrentProject } from '../../../terminal/project.ts'
import { Backfill, type Backfilled } from '../backfill/index.ts'
import { withMemories } from './with-memories.ts'

export function backfill({ all }: { all?: boolean }): Promise<void> {
  return withMemories(async (memories, store) => {
    const projectId = all ? undefined : memories.project
    const tally = await withProgress((show) => {
      show('Looking for transcripts')
      const onProgress = (share: number): void => show('Reading transcripts', share)
      const machine = currentMachine()
      return new Backfill({ home: currentHome(), store, machine, projectId, onProgress }).run()
    })
    print(...summaryOf(tally, all))
    for (const trouble of tally.warnings) warn(trouble)
    if (tally.warnings.length > 0) process.exitCode = 1
  })
}

function summaryOf(tally: Backfilled, all = false): string[] {
  const { added, known, forgotten, read, unchanged, elsewhere, switchedOff, untraceable } = tally
  const isEmpty =
    read + unchanged + switchedOff.size + untraceable.size + tally.warnings.length === 0
  const lines = [
    isEmpty
      ? `No transcripts were found ${all ? 'on this machine' : `for ${prettyCurrentProject()}`}.`
      : `Added ${count(added, 'memory', 'memories')} from ${count(read, 'transcript')}.`,
    known > 0 && `${count(known, 'turn was', 'turns were')} remembered already.`,
    forgotten > 0 && `${count(forgotten, 'turn stays', 'turns stay')} forgotten.`,
    unchanged > 0 && `${count(unchanged, 'transcript has', 'transcripts have')} not changed.`,
    ...[...switchedOff].map((path) => `Skipped ${pretty(path)}: memory or capture is off there.`),
    ...[...untraceable].map(
      (path) =>
        `Skipped ${pretty(path)}: it is gone, and may have belonged to a project where memory is off.`,
    ),
    ...[...tally.skipped].map(([reason, [first = '', ...others]]) => {
      const more = others.length > 0 ? ` and ${others.length} more` : ''
      return `Skipped ${pretty(first)}${more}: ${reason}.`
    }),
    elsewhere > 0 && `Other projects have ${count(elsewhere, 'transcript')}. --all reads them too.`,
  ]
  return lines.filter((line) => line !== false)
}
