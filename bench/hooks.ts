import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import type { EventName } from '../src/core/events.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { HOSTS } from '../src/hosts/index.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { asHost, interleave, median, type Subject } from './measure.ts'
import { heading, report } from './report.ts'
import {
  addUserHooks,
  everydayCommands,
  inSandbox,
  NODE,
  PEER_COMMAND,
  payloadOf,
  registered,
} from './setup.ts'

const MEGABYTE = 1024 * 1024

export async function warm(): Promise<void> {
  for (const hooks of [0, 20]) {
    await inSandbox(HOSTS, async (box) => {
      heading(`A server that has just started, with ${hooks} user hooks`)
      addUserHooks(box, hooks)
      await box.warm()
      const [reading, writing] = [everydayCommands('reading'), everydayCommands('writing')]
      const payload = () => payloadOf(box, claudeCode, 'pre-tool', { command: reading() })
      const subjects = {
        floor: asHost(box, 'cat >/dev/null', payload),
        peer: asHost(box, PEER_COMMAND, payload),
        'before a call that reads': onEachHost(box, 'pre-tool', reading),
        'after a call that reads': onEachHost(box, 'post-tool', reading),
        'before a call that may write': onEachHost(box, 'pre-tool', writing),
      }
      const { floor, peer, ...ours } = interleave(subjects, 20 * HOSTS.length)

      report('cat >/dev/null', median(floor), 'ms')
      report('cc-safety-net', median(peer), 'ms')
      for (const [name, times] of Object.entries(ours)) {
        const ms = median(times)
        // The `checkpoints` suite has the targets for a call that may write.
        const hasTargets = name.endsWith('reads')
        report(name, ms, 'ms')
        report('  against cat', ms / median(floor), 'x', hasTargets ? { atMost: 2.5 } : undefined)
        const lead = hasTargets ? { atLeast: 10 } : undefined
        report('  faster than cc-safety-net', median(peer) / ms, 'x', lead)
      }
    })
  }
}

export async function oneShot(): Promise<void> {
  heading('One-shot, no user hooks')
  await inSandbox(HOSTS, (box) => {
    appendFileSync(`${box.belayHome}/config.toml`, '\n[server]\nenabled = false\n')
    const subjects = {
      node: asHost(box, `${NODE} -e 0`, () => ''),
      reading: onEachHost(box, 'pre-tool', everydayCommands('reading')),
      writing: onEachHost(box, 'pre-tool', everydayCommands('writing')),
    }
    const { node, reading, writing } = interleave(subjects, 10 * HOSTS.length)
    report('node -e 0', median(node), 'ms')
    report('before a call that reads', median(reading), 'ms')
    report('  against node -e 0', median(reading) / median(node), 'x', { atMost: 2.5 })
    report('before a call that may write', median(writing), 'ms')
  })
}

/** Sends the event as each host in turn. */
function onEachHost(box: Sandbox, name: EventName, command: () => string): Subject {
  const subjects = HOSTS.map((host) =>
    registered(box, host, name, () => payloadOf(box, host, name, { command: command() })),
  )
  let sent = 0
  return () => subjects[sent++ % subjects.length]?.() ?? Number.NaN
}

export async function large(): Promise<void> {
  heading('Large input, warm, with 20 user hooks')
  await inSandbox([claudeCode], async (box) => {
    addUserHooks(box, 20)
    await box.warm()
    const source = readFileSync('package-lock.json', 'utf8')
    const content = source.repeat(Math.ceil(MEGABYTE / source.length)).slice(0, MEGABYTE)
    const heredoc = () =>
      payloadOf(box, claudeCode, 'pre-tool', { command: `cat > big.json <<'EOF'\n${content}\nEOF` })
    const write = () => ({
      ...payloadOf(box, claudeCode, 'pre-tool', { command: '' }),
      tool_name: 'Write',
      tool_input: { file_path: `${box.project}/big.json`, content },
    })
    const subjects = {
      heredoc: registered(box, claudeCode, 'pre-tool', heredoc),
      write: registered(box, claudeCode, 'pre-tool', write),
      node: asHost(box, `${NODE} -e 0`, write),
    }
    const times = interleave(subjects, 40)
    for (const name of ['write', 'heredoc'] as const) {
      report(`a 1 MB ${name}`, median(times[name]), 'ms')
      report('  against node -e 0', median(times[name]) / median(times.node), 'x', { atMost: 1 })
    }
  })
}

export async function transcript(): Promise<void> {
  heading('Turn end, warm')
  await inSandbox([claudeCode], async (box) => {
    await box.warm()
    const turn = readFileSync('test/fixtures/transcripts/claude-code.jsonl', 'utf8')
    const small = box.write('small.jsonl', turn)
    const huge = box.write('huge.jsonl', '')
    const block = turn.repeat(Math.ceil((10 * MEGABYTE) / turn.length))
    for (let written = 0; written < 60; written++) appendFileSync(huge, block)
    const endOf = (path: string) =>
      registered(box, claudeCode, 'turn-end', () => ({
        ...payloadOf(box, claudeCode, 'turn-end', { reply: 'Done.', turn: undefined }),
        transcript_path: path,
      }))
    const times = interleave({ small: endOf(small), huge: endOf(huge) }, 60)
    rmSync(huge)
    report('with a 600 MB transcript', median(times.huge), 'ms')
    report('  against a small one', median(times.huge) / median(times.small), 'x', { atMost: 2 })
  })
}
