import { relative, resolve } from 'node:path'
import { clip, count, listing, oneLine } from '../../../core/text.ts'
import { titleOf } from '../../../hosts/index.ts'
import { quoteIfNeeded } from '../../../system/quote.ts'
import { ago, columns, paint, print } from '../../../terminal/output.ts'
import type { Tree } from '../tree.ts'
import type { CallView, UndoView } from '../undo/view.ts'
import { skipOf, whyNoCopy } from '../version.ts'

const MOST_LINES = 40
const MOST_NAMED = 3
const MOST_UNCOPIED = 5
const LONGEST_CALL = 50
const NOTHING_TO_DO = 'No file can be put back. `belay undo --list` has the numbers of other calls.'
const COLOURS = { restore: 'green', revert: 'yellow', remove: 'red' } as const

export function printCalls(calls: readonly CallView[]): void {
  const rows = calls.map((call) => [
    paint('cyan', String(call.id)),
    paint('dim', new Date(call.at).toLocaleString('sv-SE')),
    whoMade(call),
    clip(oneLine(call.call), LONGEST_CALL),
    oneLine(listing([...call.files, ...call.refs], true, MOST_NAMED)) + paint('dim', noteOn(call)),
  ])
  print(...(rows.length > 0 ? columns(rows) : ['No call has changed a file here.']))
}

/** Leaves out what nobody expects a copy of. */
export function printUncopied(tree: Tree): void {
  const rows = tree
    .uncopied()
    .filter(([, version]) => !['generated', 'history', 'off'].includes(skipOf(version) ?? ''))
    .map(([path, version]) => [oneLine(tree.toStored(path)), `because ${whyNoCopy(version)}`])
  if (rows.length > 0) print('', 'Not copied:', ...shortened(columns(rows, '  '), MOST_UNCOPIED))
}

export function printUndo(view: UndoView): void {
  const { calls, changes, isDone, warning, git, id } = view
  const headings = calls.map(
    (call) =>
      `Call ${call.id}, ${whoMade(call)}, ${ago(call.at)}: ${clip(oneLine(call.call), 200)}`,
  )
  const rows = changes.map(({ action, path }) => [paint(COLOURS[action], action), oneLine(path)])
  print(...shortened(headings))
  if (warning) print(warning)
  if (rows.length > 0) print(...shortened(columns(rows, '  ')))
  printLeft(view)
  if (git.length > 0) {
    print('', 'Belay does not write to your repository. To put its branches and stashes back, run:')
    print(...shortened(git.map((line) => `  ${oneLine(line)}`)))
  }
  if (changes.length === 0) {
    print('', NOTHING_TO_DO)
  } else if (isDone) {
    print('', `Undone: ${count(rows.length, 'file')}. \`belay undo ${id}\` takes this back.`)
  }
}

function printLeft({ root, calls, left }: UndoView): void {
  if (left.length === 0) return
  const rows = left.map(({ path, reason }) => [oneLine(path), oneLine(reason)])
  print('', 'Left as it is:', ...shortened(columns(rows, '  ')))
  const call = `${calls[0]?.id}${calls.length > 1 ? ' --turn' : ''}`
  if (left.some(({ cause }) => cause === 'unsure')) {
    const top = quoteIfNeeded(relative(process.cwd(), root) || '.')
    print(`If nobody else changed them, undo them too: ${oneLine(`belay undo ${call} ${top}`)}`)
  }
  const example = left.find(({ hasOldText }) => hasOldText)
  if (!example) return
  const path = quoteIfNeeded(relative(process.cwd(), resolve(root, example.path)))
  print(`To see a file's old text: ${oneLine(`belay undo ${call} --print -- ${path}`)}`)
}

function whoMade({ kind, host }: CallView): string {
  if (kind === 'between') return 'no agent'
  return kind === 'undo' ? 'you' : titleOf(host ?? '')
}

function noteOn({ isUndone, isFinished }: CallView): string {
  if (isUndone) return ' (undone)'
  return isFinished ? '' : ' (unfinished)'
}

function shortened(lines: readonly string[], most = MOST_LINES): readonly string[] {
  if (lines.length <= most) return lines
  return [...lines.slice(0, most), `  and ${(lines.length - most).toLocaleString('en-US')} more`]
}
