// The hook process. Users' code runs here and nowhere else, one handler at a time.
import { writeSync } from 'node:fs'
import { homedir } from 'node:os'
import { readTable } from '../../config/table.ts'
import { checkAnswer, EFFECTS } from '../../core/answers.ts'
import { messageOf } from '../../core/errors.ts'
import type { EventName } from '../../core/events.ts'
import { assertPlugin, manifestOf } from '../../core/manifest.ts'
import type { Plugin } from '../../core/plugin.ts'
import { Store } from '../../store/store.ts'
import { currentHome } from '../../system/home.ts'
import { describeTools } from '../runner/describe-tools.ts'
import { PluginRunner } from '../runner/index.ts'
import type { Module, ProcessTask, Request, Result } from './protocol.ts'

const MOST_PRINTED = 4000

const home = currentHome()
const store = new Store(home.root)
const runner = new PluginRunner(home, store)
const modules = new Map<string, Module>()
const plugins = new Map<string, Plugin>()
let running: { module: Module; printed: string; fail: (error: unknown) => void } | undefined

// Taken away, so that a hook cannot speak for another.
const send = process.send?.bind(process)
process.send = undefined

for (const stream of [process.stdout, process.stderr]) captureWrites(stream)
process.on('uncaughtException', failRunningHook)
process.on('disconnect', () => process.exit())
process.on('message', answer)
// The first result tells the parent that this process is ready.
post({})

async function answer({ task, keys, newModules }: Request): Promise<void> {
  for (const module of newModules) modules.set(module.key, module)
  if ('event' in task) enter(task.event.cwd)
  store.dropReplaced()
  for (const module of keys.flatMap((key) => modules.get(key) ?? [])) {
    const result = await new Promise<Result>((resolve, fail) => {
      running = { module, printed: '', fail }
      perform(task, module).then(resolve, fail)
    }).catch((error): Result => ({ error: messageOf(error) }))
    if (running?.printed) result.printed = running.printed
    running = undefined
    if (task.type === 'hook' && mayEndChain(task.event.name, result)) result.isLast = true
    // A long result leaves in pieces, and the next hook may loop or exit before the last has.
    await post(result)
    if (result.isLast) return
  }
}

function post(result: Result): Promise<unknown> {
  return new Promise((sent) => send?.(result, sent))
}

async function perform(task: ProcessTask, module: Module): Promise<Result> {
  const plugin = plugins.get(module.key) ?? (await load(module))
  switch (task.type) {
    case 'describe':
      return { value: { manifest: manifestOf(plugin), tools: describeTools(plugin) } }
    case 'check-settings':
      return { warnings: readTable(plugin, task.config).problems }
    default:
      return await runner.perform(plugin, task)
  }
}

/** From memory, so that what runs is what was bundled, and a full disk changes nothing. */
async function load({ key, path, name, code: bundle }: Module): Promise<Plugin> {
  const code = `${bundle}\n//# sourceURL=${encodeURI(path)}`
  const url = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}`
  const { default: exported } = await import(url).catch((error: unknown) => {
    throw new Error(messageOf(error).replaceAll(url, path))
  })
  assertPlugin(exported)
  const plugin = { ...exported, name: name ?? exported.name }
  plugins.set(key, plugin)
  return plugin
}

/** The dispatcher alone decides what these mean for the next hook, so the process waits for it. */
function mayEndChain(event: EventName, { value, error }: Result): boolean {
  try {
    const { decision, command, output } = checkAnswer(value, EFFECTS[event])
    return [error, decision, command, output].some((each) => each !== undefined)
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
    if (running.printed.length < MOST_PRINTED) running.printed += Buffer.from(chunk).toString()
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
