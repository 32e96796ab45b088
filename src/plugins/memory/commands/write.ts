import { UserError } from '../../../core/errors.ts'
import { oneLine } from '../../../core/text.ts'
import { print } from '../../../terminal/output.ts'
import { prettyCurrentProject } from '../../../terminal/project.ts'
import { StaleEditError } from '../edit.ts'
import { type Digests, digestFields } from '../fields.ts'
import { LONGEST_TEXT } from '../memory.ts'
import { replaceWithMemory, replaceWithText } from '../notes.ts'
import { inEditor } from './editor.ts'
import { printAsJson } from './print.ts'
import { withMemories } from './with-memories.ts'

const MERGE_BY_HAND =
  'Read it with `belay memory show ID`, work that into your draft, and save the result with ' +
  '`belay memory edit ID - < DRAFT`.'

interface AddOptions {
  user?: boolean
  pin?: boolean
  json?: boolean
}

interface EditOptions {
  pin?: boolean
  unpin?: boolean
}

export async function add(words: string[], { user, pin, json }: AddOptions): Promise<void> {
  if (words.length === 0 && process.stdin.isTTY) {
    throw new UserError('Give the text to remember: belay memory add "…", or pipe it in.')
  }
  const text = await textOf(words)
  await withMemories(async (memories) => {
    const { result, memory } = await memories.save({ text, pinned: pin }, { userWide: user })
    const needsPin = pin && !memory.pinned
    const saved = needsPin ? await memories.update(memory.id, { pinned: true }) : memory
    if (json) return printAsJson(saved)
    const scope = user ? 'every project' : prettyCurrentProject()
    const verb = result === 'known' ? 'Already saved' : 'Saved'
    print(`${verb} as ${oneLine(saved.id)} for ${scope}${saved.pinned ? ', pinned' : ''}.`)
    if (result === 'added' && saved.text !== text) print('Secrets or private parts were left out.')
  })
}

export function edit(id: string, words: string[], { pin, unpin }: EditOptions): Promise<void> {
  return withMemories(async (memories) => {
    const before = memories.get(id)
    const pinned = unpin ? false : pin
    const save = async (text?: string, base?: Digests): Promise<void> => {
      const after = await memories.update(id, { text, pinned }, base)
      const isSame = after.text === before.text && after.pinned === before.pinned
      print(isSame ? 'Nothing changed.' : `Changed ${oneLine(id)}.`)
    }
    const saveDraft = async (draft: string): Promise<void> => {
      if (draft === before.text) return print('Nothing changed.')
      await save(draft, digestFields(before)).catch((error) => {
        throw error instanceof StaleEditError
          ? new UserError(`${error.message} ${MERGE_BY_HAND}`)
          : error
      })
    }
    if (words.length > 0) await save(await textOf(words))
    else if (pinned !== undefined) await save()
    else await inEditor(before.text, saveDraft)
  })
}

export async function supersede(
  id: string,
  words: string[],
  { by }: { by?: string },
): Promise<void> {
  if (by ? words.length > 0 : words.length === 0) {
    throw new UserError('Give either the text that replaces it, or the id of a memory with --by.')
  }
  const text = by ? '' : await textOf(words)
  await withMemories(async (memories) => {
    const successor = by
      ? await replaceWithMemory(memories, id, by)
      : await replaceWithText(memories, id, text)
    print(`${oneLine(successor.id)} replaces ${oneLine(id)}, which is kept but no longer recalled.`)
  })
}

/** The words, or stdin for none or `-`. */
async function textOf(words: string[]): Promise<string> {
  const given = words.join(' ')
  if (words.length > 0 && given !== '-') return given
  let piped = ''
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    piped += chunk
    // The store will refuse it, so the rest need not be read.
    if (piped.trim().length > LONGEST_TEXT) break
  }
  return piped.replaceAll('\r\n', '\n').trim()
}
