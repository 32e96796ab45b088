// The headline figures: commands from real sessions, put to each hook and never run.
import { existsSync, readFileSync } from 'node:fs'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { mayWrite } from '../src/plugins/checkpoints/read-only.ts'
import { parseCommands } from '../src/shell/tool.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { withIdleServer } from './idle-server.ts'
import { asHost, interleave, median, percentile, type Subject } from './measure.ts'
import { heading, report, skipped } from './report.ts'
import {
  fillRepository,
  inSandbox,
  PEER_COMMAND,
  payloadOf,
  REAL_CALLS,
  registered,
} from './setup.ts'

const CALLS = 300
const FILES = 2000
/** A model thinks between two calls, and meanwhile the processor's caches go cold. */
const PAUSE_MS = 100

export async function realCalls(): Promise<void> {
  heading(`${CALLS} real commands, in a repository of ${FILES} files, from a server's first event`)
  if (!existsSync(REAL_CALLS)) {
    return skipped('real calls', 'set BELAY_DATA to a folder with guard/real/commands.jsonl')
  }
  await withIdleServer((idleBox) => inSandbox([claudeCode], (box) => measure(box, idleBox)))
}

async function measure(box: Sandbox, idleBox: Sandbox): Promise<void> {
  fillRepository(box, FILES)
  const commands = sampleCommands(box)
  await box.warm()
  const { floor, relay, peer, before, after } = replay(box, idleBox, commands)
  const reads = commands.map((command) => onlyReads(command, box))
  const ofReads = (times: number[]): number => median(times.filter((_, call) => reads[call]))
  const both = before.map((ms, call) => ms + (after[call] ?? 0))
  const againstPeer = (times: number[]): number => percentile(times, 0.95) / median(peer)

  report('cat >/dev/null', median(floor), 'ms')
  report('cc-safety-net', median(peer), 'ms')
  report('the relay, with a server that does nothing', median(relay), 'ms')
  report('  faster than cc-safety-net', median(peer) / median(relay), 'x')
  report(`before the ${reads.filter(Boolean).length} calls that only read`, ofReads(before), 'ms')
  report('  against cat', ofReads(before) / ofReads(floor), 'x', { atMost: 2 })
  report('  faster than cc-safety-net', ofReads(peer) / ofReads(before), 'x', { atLeast: 10 })
  report('before any call', median(before), 'ms')
  report('  p95', percentile(before, 0.95), 'ms')
  report("  p95, against cc-safety-net's median", againstPeer(before), 'x', { atMost: 0.5 })
  report('before and after any call, together', median(both), 'ms')
  report('  p95', percentile(both, 0.95), 'ms')
  report("  p95, against cc-safety-net's median", againstPeer(both), 'x')
}

/** Evenly spread over all the sessions, and moved into the sandbox's project. */
function sampleCommands(box: Sandbox): string[] {
  const lines = readFileSync(REAL_CALLS, 'utf8').trim().split('\n')
  return Array.from({ length: CALLS }, (_, index) => {
    const line = lines[Math.floor((index * lines.length) / CALLS)] ?? ''
    const { command, top }: { command: string; top: string } = JSON.parse(line)
    return command.replaceAll(top, box.project).replaceAll('/home/dev', box.home)
  })
}

function replay(
  box: Sandbox,
  idleBox: Sandbox,
  commands: readonly string[],
): Record<'floor' | 'relay' | 'peer' | 'before' | 'after', number[]> {
  const calls = commands.map((command) => payloadOf(box, claudeCode, 'pre-tool', { command }))
  const inTurn = (fields = {}): (() => unknown) => {
    let sent = 0
    return () => ({ ...calls[sent++], ...fields })
  }
  const result = { hook_event_name: 'PostToolUse', tool_response: { stdout: '', stderr: '' } }
  const beforeCall = paused(registered(box, claudeCode, 'pre-tool', inTurn()))
  const afterCall = paused(registered(box, claudeCode, 'post-tool', inTurn(result)))

  const after: number[] = []
  const subjects = {
    floor: paused(asHost(box, 'cat >/dev/null', inTurn())),
    relay: paused(registered(idleBox, claudeCode, 'pre-tool', inTurn())),
    peer: paused(asHost(box, PEER_COMMAND, inTurn())),
    before: (): number => {
      const ms = beforeCall()
      after.push(afterCall())
      return ms
    },
  }
  return { ...interleave(subjects, calls.length), after }
}

function paused(subject: Subject): Subject {
  return () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS)
    return subject()
  }
}

function onlyReads(command: string, { project }: Sandbox): boolean {
  const commands = parseCommands(command, project, [], {})
  return !mayWrite({ name: 'Bash', kind: 'execute', input: {}, paths: [], command, commands })
}
