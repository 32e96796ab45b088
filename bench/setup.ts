import { randomUUID } from 'node:crypto'
import { join, resolve } from 'node:path'
import type { EventName } from '../src/core/events.ts'
import type { Host } from '../src/core/host.ts'
import type { Fields } from '../src/core/json.ts'
import { type EventFields, sampleEvent } from '../src/core/sample.ts'
import { quote } from '../src/system/quote.ts'
import { Sandbox } from '../test/support/sandbox.ts'
import { asHost, type Subject } from './measure.ts'

const FILES_IN_A_FOLDER = 16

/** Other people's sessions, so they are not in the repository. */
export const REAL_CALLS = join(process.env.BELAY_DATA ?? '', 'guard/real/commands.jsonl')
export const NODE = quote(process.execPath)
const PEER = resolve('node_modules/cc-safety-net/dist/bin/cc-safety-net.js')
export const PEER_COMMAND = `${NODE} ${quote(PEER)} hook --coding-cli`

/** Runs `work` in a scratch home where Belay is set up with its defaults. */
export async function inSandbox(
  hosts: readonly Host[],
  work: (box: Sandbox) => unknown,
): Promise<void> {
  const box = new Sandbox(resolve(process.env.BELAY_DIST ?? 'dist'))
  try {
    await box.init(...hosts.map(({ id }) => id))
    await work(box)
  } finally {
    await box.remove()
  }
}

export function fillRepository(box: Sandbox, files: number): string[] {
  const paths = Array.from({ length: files }, (_, index) => {
    const folder = Math.floor(index / FILES_IN_A_FOLDER)
    const path = `project/package-${Math.floor(folder / 25)}/module-${folder}/file-${index}.ts`
    return box.write(path, `export const value${index} = ${index}\n`.repeat(80))
  })
  box.git(box.project, 'add', '.')
  box.git(box.project, '-c', 'gc.auto=0', 'commit', '--quiet', '--message=Fill')
  return paths
}

export function addUserHooks(box: Sandbox, amount: number): void {
  for (let index = 0; index < amount; index++) {
    box.hook(
      `rule-${index}`,
      `{
        'pre-tool': ({ tool }) => {
          if (tool.command?.includes('forbidden-${index} ')) return { decision: 'deny', reason: 'No.' }
        },
        'post-tool': ({ tool }) => {
          if (tool.paths.some((path) => path.endsWith('.${index}'))) return { context: 'Mind that.' }
        },
      }`,
    )
  }
}

/** A payload with a call id of its own, so that Belay does not take it for a second copy. */
export function payloadOf(box: Sandbox, host: Host, name: EventName, sketch: EventFields): Fields {
  const id = randomUUID()
  return host.protocol.samplePayload(
    sampleEvent(name, { id, turn: id, cwd: box.project, ...sketch }),
  )
}

export function registered(
  box: Sandbox,
  host: Host,
  name: EventName,
  payload: () => unknown,
): Subject {
  const [native = ''] = host.protocol.capabilities[name]?.native ?? []
  return asHost(box, box.registered(host.id, native), payload)
}

const READING = [
  'git status --short && git diff --stat | tail -n 5',
  'rg -n "TODO|FIXME" src --glob "!*.snap" | head -40',
  'for f in src/*.ts; do wc -l "$f"; done',
]

const WRITING = [
  'npm test -- --run src/cart',
  'cd packages/api && cargo build --release 2>&1 | tail -20',
  'python3 -m pytest -x -q tests/test_orders.py',
]

const COMMANDS = { reading: READING, writing: WRITING, all: [...READING, ...WRITING] }

/** Everyday commands, one after another. Those that may write take a checkpoint. */
export function everydayCommands(kind: keyof typeof COMMANDS = 'all'): () => string {
  const commands = COMMANDS[kind]
  let calls = 0
  return () => `${commands[calls++ % commands.length]} # ${calls}`
}
