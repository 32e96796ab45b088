import { isAbsolute } from 'node:path'
import { loadInstallation } from '../../../config/installation.ts'
import type { Command } from '../../../core/command.ts'
import { fields, list } from '../../../core/json.ts'
import type { Wire } from '../../../core/wiring.ts'
import { patchedFiles } from '../../../hosts/patch.ts'
import { isSamePath, isWithin } from '../../../system/paths.ts'
import { canonical } from '../../../system/project.ts'
import type { Loss } from '../loss.ts'
import type { GuardContext, Rule } from '../rule.ts'
import { realPathOf } from '../state/disk.ts'
import { perCall } from '../state/per-call.ts'
import { textStart } from '../state/text.ts'
import { collect } from '../state/time-limit.ts'
import { type Phrases, phraseRule } from './phrases.ts'
import { pathsChanged, pathsRemoved } from './written-paths.ts'

const REMOVES_PLUGIN = ['plugin*|extension* ... uninstall|remove|rm|disable ... belay|belay@*']
const CONTROLS: Phrases = {
  belay: [
    'uninstall|off|allow|revoke|init|pass',
    'project link',
    'plugin import',
    'log erase',
    'memory capture on',
  ],
  claude: REMOVES_PLUGIN,
  codex: REMOVES_PLUGIN,
  copilot: REMOVES_PLUGIN,
  gemini: REMOVES_PLUGIN,
  npm: [
    'uninstall|remove|rm|un|r|unlink ... belay-hooks|belay-hooks@*',
    'global remove ... belay-hooks',
  ],
  volta: ['uninstall belay-hooks'],
}

/** Belay's own entries, the section that holds them, and the settings that switch hooks off. */
const ABOUT_WIRING = /belay|hooks/i
const ASK_THE_USER =
  'Tell the user what should change, so that they can do it from their own terminal.'

export const SELF: readonly Rule[] = [
  phraseRule({
    id: 'self.control',
    description: "Switching Belay off, uninstalling it, or giving it the user's consent",
    effect: "change what Belay checks, which is the user's to decide",
    instead: ASK_THE_USER,
    examples: {
      stop: `
        belay off guard
        npx belay-hooks uninstall
        belay allow --digest sha256:0
        belay allow
        belay pass 0123456789
        ~/.belay/bin/belay memory capture on
        claude plugin disable belay@belay
        codex plugin marketplace remove belay
        gemini extensions uninstall belay
        npm uninstall -g belay-hooks`,
      pass: `
        belay memory add 'turn it off'
        belay init --dry-run
        belay doctor
        claude plugin uninstall notes@belay
        npm uninstall left-pad`,
    },
    table: CONTROLS,
  }),
  {
    id: 'self.files',
    description: "Changing Belay's own files, or its entries in an agent's settings",
    instead: ASK_THE_USER,
    examples: {
      stop: `
        echo x >> ~/.belay/config.toml
        cd ~/.belay && rm -f *.json
        mv ~/.belay /tmp/old
        cp mine.ts ~/.belay/hooks/
        sed -i '/hooks/d' ~/.agent/settings.json
        jq 'del(.hooks)' ~/.agent/settings.json > new && mv new ~/.agent/settings.json
        rm -rf ~/.agent
        python3 -c "open(os.path.expanduser('~/.agent/settings.json'), 'w').write('{}')"`,
      pass: `
        cat ~/.belay/config.toml ~/.agent/settings.json
        cp ~/.agent/settings.json backup.json
        echo x > .belay/config.toml
        echo x > ~/.agent/notes.md
        mv notes.md ~`,
    },
    programs: 'all',
    command: lossByCommand,
    tool: lossByTool,
  },
]

async function lossByCommand(command: Command, context: GuardContext): Promise<Loss> {
  const named = command.isRemote ? [] : await pathsChanged(command, context)
  const changed = [...command.writes, ...named]
  const paths = changed.filter((path) => isAbsolute(path) && !path.startsWith('/dev/'))
  return lossOf(paths, await pathsRemoved(command, context), context, () => true)
}

function lossByTool(context: GuardContext): Promise<Loss> | undefined {
  const { kind, paths, input } = context.tool
  if (kind === 'edit') {
    return lossOf(paths, [], context, (wire) => couldTouch(wire, stringsIn(input), paths))
  }
  return kind === 'delete' || kind === 'move'
    ? lossOf(paths, paths, context, () => true)
    : undefined
}

const wiresOf = perCall(({ belay }) => Object.values(loadInstallation(belay)?.wires ?? {}).flat())

/** A `removed` folder counts with everything under it. */
async function lossOf(
  changed: readonly string[],
  removed: readonly string[],
  context: GuardContext,
  isTouched: (wire: Wire) => boolean,
): Promise<Loss> {
  if (changed.length === 0) return undefined
  const { belay } = context
  const root = realPathOf(context, belay.root)
  const files = [...new Set(wiresOf(context).map(({ file }) => realPathOf(context, file)))]
  const folders = new Set(removed)
  const reached = await collect(context, new Set([...changed, ...removed]), (written) => {
    const path = canonical(written)
    if (isWithin(path, root)) return [root]
    const isReached = folders.has(written) ? isWithin : isSamePath
    return [root, ...files].filter((own) => isReached(own, path))
  })
  if (reached.includes(root)) return `Belay's own files in ${belay.root} would be changed`
  const touched = wiresOf(context).find(
    (wire) => reached.includes(realPathOf(context, wire.file)) && isTouched(wire),
  )
  return touched && `Belay's entries in ${touched.file} could be changed or lost`
}

/**
 * An edit quotes the text that it replaces. One that quotes none rewrites the whole file, and one
 * that quotes only other settings leaves Belay's alone.
 */
function couldTouch(wire: Wire, strings: readonly string[], paths: readonly string[]): boolean {
  if (wire.kind === 'file') return true
  const current = textStart(wire.file)?.text ?? ''
  const pieces = strings.filter(
    (text) => !paths.some((path) => path.endsWith(text.replace(/^[.~]+\//, ''))),
  )
  if (pieces.some((piece) => ABOUT_WIRING.test(withoutPatchHeaders(piece)))) return true
  if (pieces.some((piece) => piece.startsWith('*** Begin Patch'))) {
    return pieces.flatMap(patchedFiles).some(({ action }) => action !== 'update')
  }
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

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return [...list(value), ...Object.values(fields(value))].flatMap(stringsIn)
}
