import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { EventName } from '../src/core/events.ts'
import type { EventFields } from '../src/core/sample.ts'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import { fileSystemId } from '../src/system/file-system.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { heading, report, skipped } from './report.ts'
import { addUserHooks, everydayCommands, inSandbox, payloadOf } from './setup.ts'

const EVENTS_PER_TURN = 100

export async function resident(): Promise<void> {
  heading('The server and its hook process, over 100,000 events')
  if (process.platform !== 'linux') return skipped('memory and CPU', 'they are read from /proc')
  await inSandbox([claudeCode], async (box) => {
    addUserHooks(box, 20)
    const server = await box.warm()
    await sendTurns(box, 0, 200)
    const early = megabytes(server)
    await sendTurns(box, 200, 1000)
    const late = megabytes(server)
    report('resident after 20,000', early, 'MB')
    report('resident after 100,000', late, 'MB', { atMost: 200 })
    report('  growth', late / early, 'x', { atMost: 1.1 })

    // V8 tidies its heap once, some seconds after the work stops.
    await sleep(20_000)
    const before = cpuMs(server)
    await sleep(5000)
    report('CPU in 5 idle seconds', cpuMs(server) - before, 'ms', { atMost: 0 })
  })
}

async function sendTurns(box: Sandbox, from: number, to: number): Promise<void> {
  const command = everydayCommands()
  for (let turn = from; turn < to; turn++) {
    const session = `session-${Math.floor(turn / 20)}`
    await send(box, 'prompt', {
      session,
      prompt: `Why does order_${turn} fail in the billing job?`,
    })
    for (let call = 1; call < EVENTS_PER_TURN / 2; call++) {
      await send(box, 'pre-tool', { session, command: command() })
      await send(box, 'post-tool', { session, command: command() })
    }
    const reply = `It had no currency. Fixed in commit ${'0123456789abcdef'.repeat(2)}${turn}.`
    await send(box, 'turn-end', { session, reply })
  }
}

/** Straight to the socket: starting 100,000 relays would take minutes and measure nothing more. */
async function send(box: Sandbox, name: EventName, sketch: EventFields): Promise<void> {
  const native = claudeCode.protocol.capabilities[name]?.native[0]
  const payload = JSON.stringify(payloadOf(box, claudeCode, name, sketch))
  const socket = connect(`${box.belayHome}/run/server.sock`)
  socket.end([Math.random(), claudeCode.id, native, fileSystemId(), '', payload].join('\0'))
  await once(socket.resume(), 'close')
}

function family(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  return [pid, ...children.flatMap((child) => family(Number(child)))]
}

function megabytes(server: number): number {
  const kilobytes = family(server).map((pid) => {
    return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s+(\d+)/)?.[1])
  })
  return sum(kilobytes) / 1024
}

function cpuMs(server: number): number {
  const ticks = family(server).flatMap((pid) => {
    const afterName = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1) ?? ''
    return afterName.split(' ').slice(11, 13).map(Number)
  })
  return sum(ticks) * 10
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0)
}
