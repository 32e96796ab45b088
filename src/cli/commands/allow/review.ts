import { count, oneLine } from '../../../core/text.ts'
import type { Home } from '../../../system/home.ts'
import { paint, pretty, print } from '../../../terminal/output.ts'
import { loadAllowances } from '../../../trust/allowances.ts'
import { snapshotOf } from '../../../trust/snapshots.ts'
import type { Hashes } from '../../../trust/tree.ts'
import type { SharedCode } from './shared-code.ts'

const MOST_LISTED = 40

export interface Review extends Pick<SharedCode, 'title' | 'hooks' | 'leftOut'> {
  digest: string
  status: 'allowed' | 'changed' | 'not allowed'
  /** Since it was last allowed. The first time, every file counts as added. */
  changes: { change: 'added' | 'changed' | 'removed'; path: string }[]
  /** The folder of the version last allowed, to compare with. */
  lastAllowed?: string
}

export function reviewOf(home: Home, { key, title, tree, hooks, leftOut }: SharedCode): Review {
  const last = loadAllowances(home).get(key)
  const status = last ? (last.digest === tree.digest ? 'allowed' : 'changed') : 'not allowed'
  const changes = changesBetween(last?.hashes ?? new Map(), tree.hashes)
  return {
    title,
    digest: tree.digest,
    status,
    hooks,
    leftOut,
    changes,
    lastAllowed: last && snapshotOf(home, last.digest),
  }
}

function changesBetween(before: Hashes, after: Hashes): Review['changes'] {
  const paths = [...new Set([...before.keys(), ...after.keys()])].sort()
  return paths
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => {
      if (!before.has(path)) return { change: 'added', path }
      return { change: after.has(path) ? 'changed' : 'removed', path }
    })
}

export function printReview(review: Review): void {
  const { title, digest, status, hooks, leftOut = [], changes, lastAllowed } = review
  print(`${paint('bold', title)}: ${paint(status === 'allowed' ? 'green' : 'yellow', status)}`, '')
  print(
    hooks.length > 0
      ? 'What runs, with your full access and outside any sandbox:'
      : 'No hook of it can be seen.',
  )
  for (const { event, script, settings, hosts } of hooks) {
    print(
      `  ${paint('cyan', event)}: ${oneLine(script)} ${paint('dim', `(${settings})`)}`,
      paint('dim', `    on ${hosts}`),
    )
  }
  if (leftOut.length > 0) {
    print('', 'Not carried over:', ...leftOut.map((each) => `  ${oneLine(each)}`))
  }
  if (changes.length > 0) {
    print(
      '',
      lastAllowed
        ? `Changed since your last yes, which is kept in ${pretty(lastAllowed)}:`
        : 'Its files:',
    )
    for (const { change, path } of changes.slice(0, MOST_LISTED)) {
      print(`  ${lastAllowed ? change.padEnd(8) : ''}${oneLine(path)}`)
    }
    if (changes.length > MOST_LISTED) {
      print(`  and ${count(changes.length - MOST_LISTED, 'more file')}`)
    }
  }
  print('', `Digest: ${digest}`)
}
