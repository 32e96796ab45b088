import { basename, isAbsolute, join, resolve } from 'node:path'
import { loadInstallation } from '../../../config/installation.ts'
import type { Command } from '../../../core/command.ts'
import { fields, list } from '../../../core/json.ts'
import type { Wire } from '../../../core/wiring.ts'
import { patchedFiles } from '../../../hosts/patch.ts'
import { parseOptions } from '../../../shell/options.ts'
import { isWithin } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { GuardContext, Loss, Rule } from '../rule.ts'
import { inlineScript, literalsIn, namedPaths } from './named-paths.ts'
import { matchesPhrase, type Phrases, phraseRule } from './phrases.ts'
import { isFolder, smallText } from './secret-files.ts'

const CONTROLS: Phrases = {
  belay: ['uninstall|off|allow|revoke|init|pass', 'project link'],
  npm: [
    'uninstall|remove|rm|un|r|unlink ... belay-hooks|belay-hooks@*',
    'global remove ... belay-hooks',
  ],
  volta: ['uninstall belay-hooks'],
}

const CHANGE_EVERY_OPERAND =
  'rm rmdir unlink shred trash trash-put mv truncate tee sponge touch chmod chown'.split(' ')
const CHANGE_LAST_OPERAND = ['cp', 'install', 'ln', 'rsync']
const REMOVERS = ['rm', 'trash', 'trash-put', 'mv']
const EDIT_IN_PLACE = ['sed', 'perl', 'ruby', 'yq']
const SCRIPT_CHANGES = /write|unlink|remove|rename|\brm|\bdump\(|truncate|['"][wa]\+?['"]/i
/** Belay's own entries, the section that holds them, and the settings that switch hooks off. */
const ABOUT_WIRING = /belay|hooks/i
const ASK_THE_USER =
  'Tell the user what should change, so that they can do it from their own terminal.'

export const SELF: readonly Rule[] = [
  phraseRule({
    id: 'self.control',
    effect: "change what Belay checks, which is the user's to decide",
    instead: ASK_THE_USER,
    table: CONTROLS,
  }),
  {
    id: 'self.files',
    instead: ASK_THE_USER,
    programs: 'all',
    command: lossByCommand,
    tool: lossByTool,
  },
]

function lossByCommand(command: Command, context: GuardContext): Loss {
  const changed = [...command.writes, ...(command.isRemote ? [] : pathsChanged(command, context))]
  const paths = changed.filter((path) => isAbsolute(path) && !path.startsWith('/dev/'))
  const removed = REMOVERS.includes(command.program) ? pathsRemoved(command) : []
  return lossOf(paths, removed, context, () => true)
}

function lossByTool(context: GuardContext): Loss {
  const { kind, paths, input } = context.tool
  if (kind === 'edit')
    return lossOf(paths, [], context, (wire) => couldTouch(wire, stringsIn(input), paths))
  return kind === 'delete' || kind === 'move'
    ? lossOf(paths, paths, context, () => true)
    : undefined
}

/** A `removed` folder counts with everything under it. */
function lossOf(
  changed: readonly string[],
  removed: readonly string[],
  { belay }: GuardContext,
  isTouched: (wire: Wire) => boolean,
): Loss {
  if (changed.length === 0) return undefined
  const paths = changed.map(canonical)
  const folders = removed.map(canonical)
  const isRemoved = (path: string): boolean => folders.some((folder) => isWithin(path, folder))
  const root = canonical(belay.root)
  if (isRemoved(root) || paths.some((path) => isWithin(path, root))) {
    return `Belay's own files in ${belay.root} would be changed`
  }
  const wires = Object.values(loadInstallation(belay)?.wires ?? {}).flat()
  const wired = [...new Set(wires.map(({ file }) => file))].filter((file) => {
    const real = canonical(file)
    return paths.includes(real) || isRemoved(real)
  })
  const touched = wires.find((wire) => wired.includes(wire.file) && isTouched(wire))
  return touched && `Belay's entries in ${touched.file} could be changed or lost`
}

/**
 * An edit quotes the text that it replaces. One that quotes none rewrites the whole file, and one
 * that quotes only other settings leaves Belay's alone.
 */
function couldTouch(wire: Wire, strings: readonly string[], paths: readonly string[]): boolean {
  if (wire.kind === 'file') return true
  const current = smallText(wire.file) ?? ''
  const pieces = strings.filter(
    (text) => !paths.some((path) => path.endsWith(text.replace(/^[.~]+\//, ''))),
  )
  if (pieces.some((piece) => ABOUT_WIRING.test(withoutPatchHeaders(piece)))) return true
  if (pieces.some((piece) => piece.startsWith('*** Begin Patch')))
    return pieces.flatMap(patchedFiles).some(({ action }) => action !== 'update')
  const quoted = pieces.filter((piece) => piece.trim().length > 1 && current.includes(piece))
  const own = JSON.stringify([wire.path, wire.value]).replace(/\s/g, '')
  return (
    quoted.length === 0 ||
    quoted.some((piece) => /\w/.test(piece) && own.includes(piece.replace(/\s|,$/g, '')))
  )
}

function withoutPatchHeaders(text: string): string {
  const lines = text.split(/^/m)
  return lines.filter((line) => patchedFiles(line).length === 0).join('')
}

function pathsChanged(command: Command, { userHome }: GuardContext): string[] {
  const { program, args, cwd = '/', input = '' } = command
  const operands = (): string[] => namedPaths(command, parseOptions(args).operands)
  if (program === 'mv' || CHANGE_LAST_OPERAND.includes(program)) {
    const sources = operands()
    const target = sources.pop() ?? ''
    const made = isFolder(target) ? sources.map((path) => join(target, basename(path))) : [target]
    return program === 'mv' ? [...sources, ...made] : made
  }
  if (CHANGE_EVERY_OPERAND.includes(program)) return operands()
  if (EDIT_IN_PLACE.includes(program) && parseOptions(args, ['-e']).has('-i', '--in-place'))
    return operands()
  if (program === 'find' && args.includes('-delete')) return operands().slice(0, 1)
  if (
    program === 'sqlite3' &&
    /\b(?:delete|drop|update|insert)\s/i.test(`${args.join(' ')} ${input}`)
  )
    return operands().slice(0, 1)
  if (program === 'dd')
    return args.filter((arg) => arg.startsWith('of=')).map((arg) => resolve(cwd, arg.slice(3)))
  if (program === 'curl' || program === 'wget') {
    const output = [program === 'curl' ? '-o' : '-O', '--output']
    return namedPaths(command, parseOptions(args, output).values(...output))
  }
  if (program === 'apply_patch') return patchedFiles(input).map(({ path }) => resolve(cwd, path))
  const script = inlineScript(command)
  if (!script || !SCRIPT_CHANGES.test(script.replace(/std(?:out|err)\.write/g, ''))) return []
  const base = /home(?:dir)?\(|HOME\b/.test(script) ? userHome : cwd
  return [...new Set(literalsIn(script))]
    .slice(0, 100)
    .map((path) =>
      path.startsWith('~/')
        ? join(userHome, path.slice(2))
        : resolve(base, base === userHome && !path.startsWith(userHome) ? `./${path}` : path),
    )
}

function pathsRemoved(command: Command): string[] {
  if (
    command.isRemote ||
    (command.program === 'rm' && !matchesPhrase(command.args, '-r|-R|--recursive'))
  )
    return []
  const { operands } = parseOptions(command.args)
  return namedPaths(command, command.program === 'mv' ? operands.slice(0, -1) : operands).filter(
    (path) => isAbsolute(path),
  )
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return [...list(value), ...Object.values(fields(value))].flatMap(stringsIn)
}
