import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { EVENT_NAMES } from '../../src/core/events.ts'
import { checkSettings } from '../../src/doctor/settings.ts'
import type { Block } from './markdown.ts'
import { CHECKOUT } from './npm.ts'
import type { Finished, Sandbox } from './sandbox.ts'

type Reader = (box: Sandbox, block: Block) => Promise<void>

/** What a page's examples presume. */
export interface Scene {
  /** Makes what they refer to, and returns the real value of each placeholder. */
  prepare?: (box: Sandbox) => Promise<Record<string, string> | undefined>
  /** By language, where the page's blocks are not hooks, settings or commands. */
  readers?: Record<string, Reader>
  /** Lines that ask a question at the terminal, to be answered yes. */
  asking?: RegExp
  /** Lines that run until Ctrl+C. */
  lasting?: RegExp
  /** Lines and blocks that are not run here, with the test that runs them or the reason. */
  elsewhere?: [RegExp, string][]
}

export function succeeded({ exitCode, stdout, stderr }: Finished, at: string): string {
  expect(exitCode, `${at}\n${stdout}${stderr}`).toBe(0)
  return stdout
}

/** Does as a reader of the page would, in order. A block that nothing runs is a failure. */
export async function runExamples(box: Sandbox, blocks: Block[], scene: Scene): Promise<void> {
  const launcher = `#!/bin/sh\nexec '${process.execPath}' '${box.cli}' "$@"\n`
  chmodSync(box.write('bin/belay', launcher), 0o755)
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`
  const values = Object.entries((await scene.prepare?.(box)) ?? {})
  const isElsewhere = (text: string) => scene.elsewhere?.some(([pattern]) => pattern.test(text))

  for (const block of blocks) {
    if (block.language === 'sh' || block.language === 'console') {
      for (const { line, shown } of stepsOf(block).filter(({ line }) => !isElsewhere(line))) {
        const filled = values.reduce((text, [name, value]) => text.replaceAll(name, value), line)
        const at = `${block.at}: ${line}`
        const printed = await runLine(box, filled, scene, at)
        if (shown !== undefined) expect(masked(printed), at).toBe(masked(shown))
      }
    } else if (!isElsewhere(block.text)) {
      const read = scene.readers?.[block.language] ?? READERS[block.language]
      if (!read) throw new Error(`${block.at}: nothing runs this block. Give its page a reader.`)
      await read(box, block)
    }
  }
}

export function stepsOf({ language, text, at }: Block): { line: string; shown?: string }[] {
  const joined = text.replaceAll('\\\n', '')
  if (language !== 'console') return (joined.match(/^[^#\n].*/gm) ?? []).map((line) => ({ line }))
  const [before, ...steps] = joined.split(/^\$ /m)
  expect(before, `${at}: a console block starts with "$ "`).toBe('')
  return steps.map((step) => {
    const [line = '', ...output] = step.split('\n')
    return { line, shown: output.join('\n') }
  })
}

/** Ids and times differ in each run, and a page may wrap a long line. */
function masked(output: string): string {
  return output
    .replace(/\d{4}-\d\d-\d\d([ T][\d:.]+Z?)?|[\d.]+ m?s\b/g, 'TIME')
    .replace(/\b(?=[a-f]*\d)[\da-f]{6,}\b/g, 'ID')
    .replace(/\s+/g, ' ')
    .trim()
}

async function runLine(box: Sandbox, line: string, scene: Scene, at: string): Promise<string> {
  if (scene.lasting?.test(line)) return await untilItPrints(box, line, at)
  // Without pipefail, a command that fails before a `|` would pass.
  const finished = scene.asking?.test(line)
    ? await box.run(['script', '-qec', line, '/dev/null'], { input: 'y\n' })
    : await box.run(['bash', '-o', 'pipefail', '-c', line])
  return succeeded(finished, at) + finished.stderr
}

async function untilItPrints(box: Sandbox, line: string, at: string): Promise<string> {
  const child = spawn('bash', ['-c', `exec ${line}`], { cwd: box.project, env: box.env })
  const closed = once(child, 'close')
  const printed = await Promise.race([once(child.stdout, 'data'), closed.then(() => undefined)])
  child.kill('SIGINT')
  await closed
  expect(printed, `${at} ended by itself`).toBeDefined()
  return String(printed)
}

const READERS: Record<string, Reader> = {
  async toml(box, { text, at }) {
    const config = box.write('.belay/config.toml', text)
    expect(await checkSettings({ config }), at).toEqual([])
  },

  async ts(box, block) {
    const plugin = block.text.match(/definePlugin\(\{\s*name: '(.+?)'/)?.[1]
    const file = box.write(`typed/${plugin ?? 'script'}.ts`, block.text)
    await checkTypes(box, file, block.at)
    if (plugin) return await fireEachHook(box, plugin, block)
    const tsx = createRequire(import.meta.url).resolve('tsx')
    succeeded(await box.run([process.execPath, '--import', tsx, file]), block.at)
  },
}

/** Against the built package, as in a folder where the user has installed it. */
export async function checkTypes(box: Sandbox, file: string, at: string): Promise<void> {
  const installed = join(dirname(file), 'node_modules/belay-hooks')
  if (mkdirSync(installed, { recursive: true })) {
    box.write(join(installed, 'package.json'), readFileSync(join(CHECKOUT, 'package.json')))
    symlinkSync(dirname(box.cli), join(installed, 'dist'))
    box.write('typed/package.json', '{ "type": "module" }')
  }
  const tsc = [process.execPath, join(CHECKOUT, 'node_modules/typescript/bin/tsc')]
  const checks = ['--noEmit', '--strict', '--skipLibCheck', '--allowImportingTsExtensions']
  const node = ['--module', 'nodenext', '--types', 'node']
  const types = ['--typeRoots', join(CHECKOUT, 'node_modules/@types')]
  succeeded(await box.run([...tsc, ...checks, ...node, ...types, file]), at)
}

async function fireEachHook(box: Sandbox, plugin: string, { text, at }: Block): Promise<void> {
  box.write(`.belay/hooks/${plugin}.ts`, text)
  const events = EVENT_NAMES.filter((name) => new RegExp(`^ +'?${name}'?[:(]`, 'm').test(text))
  expect(events, at).not.toEqual([])
  for (const event of events) {
    const fired = await box.belay(['fire', event, '--command', 'deploy --prod', '--json'])
    const { runs, reports } = JSON.parse(succeeded(fired, at))
    // A page may have put hooks in the repository, and not have allowed them yet.
    const faults = reports.filter(({ source }: { source: string }) => source !== 'project hooks')
    expect(faults, at).toEqual([])
    expect(runs, at).toContainEqual(expect.objectContaining({ source: plugin }))
  }
}
