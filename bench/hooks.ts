import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { HOSTS } from '../src/hosts/index.ts'
import { asHost, interleave, median } from './measure.ts'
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
/** V8 takes some hundreds of events to optimise the server. */
const WARM_UP_ROUNDS = 300

export async function warm(): Promise<void> {
  await inSandbox(HOSTS, async (box) => {
    addUserHooks(box, 20)
    await box.warm()
    const command = everydayCommands()
    for (const host of HOSTS) {
      heading(`Warm, with 20 user hooks: ${host.title}`)
      const peerPayload = () => payloadOf(box, claudeCode, 'pre-tool', { command: command() })
      const event = (name: 'pre-tool' | 'post-tool') =>
        registered(box, host, name, () => payloadOf(box, host, name, { command: command() }))
      const ours = { pre: event('pre-tool'), post: event('post-tool') }
      interleave(ours, WARM_UP_ROUNDS)
      const floor = asHost(box, 'cat >/dev/null', peerPayload)
      const node = asHost(box, `${NODE} -e 0`, peerPayload)
      const peer = asHost(box, PEER_COMMAND, peerPayload)
      const times = interleave({ ...ours, floor, node, peer }, 60)

      report('cat >/dev/null', median(times.floor), 'ms')
      report('node -e 0', median(times.node), 'ms')
      report('cc-safety-net', median(times.peer), 'ms')
      for (const name of ['pre', 'post'] as const) {
        const ms = median(times[name])
        report(`${name}-tool`, ms, 'ms')
        report('  against cat', ms / median(times.floor), 'x', { atMost: 2.5 })
        report('  faster than cc-safety-net', median(times.peer) / ms, 'x', { atLeast: 10 })
      }
    }
  })
}

export async function oneShot(): Promise<void> {
  heading('One-shot pre-tool, no user hooks')
  await inSandbox(HOSTS, (box) => {
    appendFileSync(`${box.belayHome}/config.toml`, '\n[server]\nenabled = false\n')
    const command = everydayCommands()
    for (const host of HOSTS) {
      const payload = () => payloadOf(box, host, 'pre-tool', { command: command() })
      const ours = registered(box, host, 'pre-tool', payload)
      const times = interleave({ ours, node: asHost(box, `${NODE} -e 0`, payload) }, 40)
      report(host.title, median(times.ours), 'ms')
      report('  against node -e 0', median(times.ours) / median(times.node), 'x', { atMost: 2.5 })
    }
  })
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
