import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { redact } from '../src/store/redact.ts'
import { heading, report, skipped } from './report.ts'
import {
  altered,
  NEAR_MISSES,
  OWN_FORMS,
  percentLeaked,
  readForms,
  realTurns,
  SHARED_FORMS,
} from './secret-forms.ts'

const SMALL = 2 ** 16
const GROWTH = 8

export async function secrets(): Promise<void> {
  heading('Redaction')
  const hasData = existsSync(SHARED_FORMS)
  for (const file of hasData ? [...OWN_FORMS, SHARED_FORMS] : OWN_FORMS) {
    const { secrets: forms, keep } = readForms(file)
    report(`${basename(file)}: secrets that leak`, percentLeaked(forms), '%', { atMost: 2 })
    report(`${basename(file)}: other texts altered`, altered(keep).length, '', { atMost: 0 })
  }
  if (hasData) {
    const turns = realTurns()
    report('real turns altered', (100 * altered(turns).length) / turns.length, '%', { atMost: 1 })
    report('a real turn', timeOf(() => altered(turns)) / turns.length, 'ms')
  } else {
    skipped('real turns', 'set BELAY_DATA to a folder with secrets and recall/real')
  }

  const timings = NEAR_MISSES.map((unit) => {
    const timeAt = (length: number): number => timeOf(() => redact(''.padEnd(length, unit)))
    return { small: timeAt(SMALL), large: timeAt(SMALL * GROWTH) }
  })
  const growth = Math.max(...timings.map(({ small, large }) => large / Math.max(small, 2)))
  report(`${GROWTH} times the hostile text, at worst`, growth, 'times', { atMost: 3 * GROWTH })
  report('512 KiB of hostile text, at worst', Math.max(...timings.map(({ large }) => large)), 'ms')
}

/** The best of three, since a pause of the collector would pass for growth. */
function timeOf(work: () => unknown): number {
  const times = [1, 2, 3].map(() => {
    const start = performance.now()
    work()
    return performance.now() - start
  })
  return Math.min(...times)
}
