// The hook process. Users' code runs here and nowhere else, one handler at a time.
import { writeSync } from 'node:fs'
import { homedir } from 'node:os'
import { checkAnswer, EFFECTS } from '../../core/answers.ts'
import { messageOf } from '../../core/errors.ts'
import { manifestOf } from '../../core/manifest.ts'
import { hookOf, type Plugin } from '../../core/plugin.ts'
import { withParsedTool } from '../../shell/tool.ts'
import { stateFor } from '../../store/state.ts'
import { Store } from '../../store/store.ts'
import { currentHome } from '../../system/home.ts'
import { describeTrouble } from '../with-state.ts'
import type { Message, Module, Order, Result, SentOrder } from './protocol.ts'
import { type Tally, writeTally } from './tally.ts'

const LARGEST_ANSWER = 1024 * 1024
const MOST_PRINTED = 4000

const store = new Store(currentHome().root)
const known = new Map<string, Module>()
const plugins = new Map<string, Plugin>()
const hasTally = process.argv.includes('--tally')
const tally: Tally = { sent: 0, silent: 0 }
let running: { module: Module; result: Result; fail: (error: unknown) => void } | undefined

// Taken away, so that a hook cannot speak for another.
const send = process.send?.bind(process)
process.send = undefined

for (const stream of [process.stdout, process.stderr]) captureWrites(stream)
process.on('uncaughtException', failRunningHook)
process.on('disconnect', () => process.exit())
process.on('message', carryOut)
post({})

async function carryOut(order: SentOrder): Promise<void> {
  for (const module of order.modules) known.set(module.key, module)
  const modules = order.keys.split(',').flatMap((key) => known.get(key) ?? [])
  if (order.task !== 'describe') {
    enter(order.event.cwd)
    order.event = Object.freeze(withParsedTool(frozen(order.event), order.wrappers))
  }
  store.dropReplaced()
  for (const module of modules) {
    const result: Result = {}
    try {
      const value = await new Promise((resolve, fail) => {
        running = { module, result, fail }
        perform(order, module, result).then(resolve, fail)
      })
      result.value = asJson(value)
    } catch (error) {
      result.error = messageOf(error)
    }
    running = undefined
    if (order.task === 'run' && mayEndChain(order, result)) result.isLast = true
    const mayWait = module !== modules.at(-1) && !(order.task === 'run' && order.isTimed)
    if (mayWait && countIfSilent(result)) continue
    // A long result leaves in pieces, and the next hook may loop or exit before the last has.
    await post(result)
    if (result.isLast) return
  }
}

function countIfSilent(result: Result): boolean {
  const isSilent = Object.values(result).every((part) => part === undefined)
  if (!hasTally || !isSilent || !writeTally({ ...tally, silent: tally.silent + 1 })) return false
  tally.silent++
  return true
}

function post(result: Result): Promise<unknown> {
  const message: Message = { result, silent: tally.silent }
  tally.sent++
  tally.silent = 0
  return new Promise((sent) => send?.(message, sent))
}

async function perform(order: Order, module: Module, result: Result): Promise<unknown> {
  const plugin = plugins.get(module.key) ?? (await load(module))
  if (order.task === 'describe') return manifestOf(plugin)

  const { event, dryRun } = order
  const onTrouble = (error: unknown): void => {
    result.warnings = [describeTrouble(error)]
  }
  const context = {
    state: stateFor({ store, event, dryRun, plugin: module.name ?? plugin.name, onTrouble }),
  }
  if (order.task === 'run') return hookOf(plugin, event.name)?.run(event, context)
  await plugin.observe?.(event, frozen(order.outcome), context)
  return undefined
}

/** From memory, so that what runs is what was bundled, and a full disk changes nothing. */
async function load({ key, path, code: bundle }: Module): Promise<Plugin> {
  const code = `${bundle}\n//# sourceURL=${encodeURI(path)}`
  const url = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`
  const { default: plugin } = await import(url).catch((error: unknown) => {
    throw new Error(messageOf(error).replaceAll(url, path))
  })
  plugins.set(key, plugin)
  return plugin
}

/** One hook must not change what the next one sees. */
function frozen<Value>(value: Value): Value {
  const waiting: unknown[] = [value]
  while (waiting.length > 0) {
    const next = waiting.pop()
    if (typeof next !== 'object' || next === null || Object.isFrozen(next)) continue
    for (const inner of Object.values(Object.freeze(next))) waiting.push(inner)
  }
  return value
}

function asJson(value: unknown): unknown {
  if (value === undefined) return undefined
  const json = JSON.stringify(value) ?? '"not JSON"'
  if (json.length > LARGEST_ANSWER) throw new Error('its answer is over the limit of 1 MiB')
  return JSON.parse(json)
}

/** The dispatcher alone decides what a decision or a failure means, so the process waits for it. */
function mayEndChain({ event }: Order & { task: 'run' }, { value, error }: Result): boolean {
  try {
    return error !== undefined || checkAnswer(value, EFFECTS[event.name]).decision !== undefined
  } catch {
    return true
  }
}

function enter(folder: string): void {
  for (const each of [folder, homedir(), '/']) {
    try {
      process.chdir(each)
      return
    } catch {
      // The agent may have deleted the folder that it stands in.
    }
  }
}

function captureWrites(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream)
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    if (!running) return write(chunk)
    const { result } = running
    if ((result.printed?.length ?? 0) < MOST_PRINTED) {
      result.printed = (result.printed ?? '') + Buffer.from(chunk).toString()
    }
    const done = rest.at(-1)
    if (typeof done === 'function') done()
    return true
  }
}

/** An error thrown in a callback fails its hook if that is still running, and is logged if not. */
function failRunningHook(error: Error): void {
  if (running && error?.stack?.includes(encodeURI(running.module.path))) running.fail(error)
  else writeSync(2, `a hook left an error behind: ${messageOf(error)}\n`)
}
