import { InvalidArgumentError } from 'commander'
import { UserError } from '../../../core/errors.ts'
import { count } from '../../../core/text.ts'
import { eraseEntries, eraseFromRecord } from '../../../sessions/erase.ts'
import { entriesAfter } from '../../../sessions/read-trail.ts'
import { quotes } from '../../../sessions/trail.ts'
import { eraseCopies } from '../../../store/erase-copies.ts'
import { deleteSessionKeys } from '../../../store/state.ts'
import type { Store } from '../../../store/store.ts'
import { BELAY } from '../../../store/undelivered.ts'
import { withStore } from '../../../store/with-store.ts'
import { currentHome } from '../../../system/home.ts'
import { command } from '../../../terminal/command.ts'
import { print } from '../../../terminal/output.ts'
import { refuseInsideAgent } from '../../../terminal/own-terminal.ts'
import { forgetErrorsQuoting } from '../../known-errors/errors.ts'

/** Anything shorter would match most of the trail. */
const SHORTEST_TEXT = 4

export const erase = command(
  'erase',
  'Erase the command, paths and reason of entries, so that the trail still verifies',
  'log erase 412 413',
  'log erase --text hunter2',
)
  .argument('[seq...]', "the entries' numbers, which --json shows", collectSeq)
  .option('--text <text>', 'every entry that holds this text, in all projects')
  .action(run)

async function run(seqs: number[] | undefined, { text }: { text?: string }): Promise<void> {
  refuseInsideAgent('log erase')
  if (!seqs?.length && text === undefined) {
    throw new UserError("Say what to erase: the entries' numbers, or --text.")
  }
  if (text !== undefined && text.trim().length < SHORTEST_TEXT) {
    throw new UserError(`--text needs ${SHORTEST_TEXT} characters at least.`)
  }
  await withStore(currentHome().root, (store) => {
    const found = text ? findQuoting(store, text) : []
    const commands = (seqs ?? []).flatMap(
      (seq) => entriesAfter(store, {}, seq - 1).next().value?.command ?? [],
    )
    const inTrail = eraseEntries(store, [...(seqs ?? []), ...found])
    const elsewhere = text ? eraseFromRecord(store, text) : 0
    // The commands that were stopped are kept for `belay pass` to list.
    deleteSessionKeys(store, BELAY, 'stops')
    forgetErrorsQuoting(store, text ? [text, ...commands] : commands)
    eraseCopies(store, text ? [text] : [])
    print(`Erased the text of ${count(inTrail + elsewhere, 'entry', 'entries')}.`)
  })
}

function findQuoting(store: Store, text: string): number[] {
  const entries = [...entriesAfter(store, { containing: text }, 0)]
  return entries.filter((entry) => quotes(entry, text)).map(({ seq }) => seq)
}

function collectSeq(word: string, earlier: number[] = []): number[] {
  if (/^\d{1,15}$/.test(word)) return [...earlier, Number(word)]
  throw new InvalidArgumentError("Give an entry's number. To erase by its words, use --text.")
}
