import { appendFileSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { claudeCode } from '../src/hosts/claude-code/index.ts'
import type { Sandbox } from '../test/support/sandbox.ts'
import { asHost, interleave, median, type Subject } from './measure.ts'
import { heading, report } from './report.ts'
import { fillRepository, inSandbox, payloadOf } from './setup.ts'

const MEGABYTE = 1024 * 1024

type Times = { before: number; after: number }

export async function checkpoints(): Promise<void> {
  for (const files of [2000, 80_000]) {
    heading(`Checkpoints, in a repository of ${files.toLocaleString('en-US')} files`)
    await inSandbox([claudeCode], async (box) => {
      const paths = fillRepository(box, files)
      await box.warm()
      report('copying the tree', (await copyTree(box)) / 1000, 's')
      timeCalls(box, paths)
      if (files === 2000) measureGrowth(box, paths)
      await timeUndo(box, paths)
    })
  }
}

/** A large tree takes several calls, each of which says that it has not finished. */
async function copyTree(box: Sandbox): Promise<number> {
  const started = performance.now()
  for (let isDone = false; !isDone; ) {
    const payload = payloadOf(box, claudeCode, 'pre-tool', { command: 'make' })
    isDone = (await box.send(claudeCode.id, 'PreToolUse', payload)).stderr === ''
    await box.send(claudeCode.id, 'PostToolUse', payload)
  }
  return performance.now() - started
}

function timeCalls(box: Sandbox, paths: readonly string[]): void {
  let edits = 0
  const nextPath = (): string => paths[(edits++ * 37) % paths.length] ?? ''
  const both = ({ before, after }: Times): number => before + after
  const script = (): Times => shellCall(box, 'make', () => appendFileSync(nextPath(), '//\n'))
  const subjects: Record<string, Subject> = {
    status: asHost(box, 'git status --porcelain', () => ''),
    reads: () => both(shellCall(box, 'git diff --stat | tail -n 5')),
    readsBefore: () => shellCall(box, 'git diff --stat | tail -n 5').before,
    readsWhenOff: () =>
      both(shellCall(box, 'git diff --stat | tail -n 5', undefined, 'checkpoints')),
    edit: () => both(editCall(box, nextPath())),
    script: () => both(script()),
    scriptBefore: () => script().before,
  }
  const times = interleave(subjects, 15)
  const ms = (name: string): number => median(times[name] ?? [])
  const target = { atMost: Number((1.5 * ms('status') + 3).toFixed(1)) }

  report('git status', ms('status'), 'ms')
  report('a call that reads, against checkpoints off', ms('reads') / ms('readsWhenOff'), 'x', {
    atMost: 1.1,
  })
  report('added to an edit, before and after', ms('edit') - ms('reads'), 'ms', target)
  report('added before a script', ms('scriptBefore') - ms('readsBefore'), 'ms', target)
  report('added to a script, before and after', ms('script') - ms('reads'), 'ms', target)
}

function measureGrowth(box: Sandbox, paths: readonly string[]): void {
  const before = sizeOfStore(box)
  const edited = paths.slice(0, 1000)
  for (const path of edited) editCall(box, path)
  const changed = edited.reduce((bytes, path) => bytes + statSync(path).size, 0)
  report('1,000 edits add', (sizeOfStore(box) - before) / MEGABYTE, 'MB')
  report('  against the edited files', (sizeOfStore(box) - before) / changed, 'x', { atMost: 3 })
}

async function timeUndo(box: Sandbox, paths: readonly string[]): Promise<void> {
  shellCall(box, 'make', () => {
    for (const path of paths.slice(0, 100)) appendFileSync(path, '//\n')
  })
  for (const option of ['--list', '--yes']) {
    const started = performance.now()
    await box.belay(['undo', option])
    report(
      `belay undo ${option}, after a call changed 100 files`,
      performance.now() - started,
      'ms',
    )
  }
}

function sizeOfStore({ belayHome }: Sandbox): number {
  const names = readdirSync(belayHome).filter((name) => name.startsWith('checkpoints.db'))
  return names.reduce((bytes, name) => bytes + statSync(join(belayHome, name)).size, 0)
}

function shellCall(box: Sandbox, command: string, effect?: () => void, off = ''): Times {
  return timeCall(box, payloadOf(box, claudeCode, 'pre-tool', { command }), effect, off)
}

function editCall(box: Sandbox, file_path: string): Times {
  const shell = payloadOf(box, claudeCode, 'pre-tool', { command: '' })
  const payload = { ...shell, tool_name: 'Edit', tool_input: { file_path } }
  return timeCall(box, payload, () => appendFileSync(file_path, '//\n'))
}

function timeCall(box: Sandbox, payload: object, effect?: () => void, off = ''): Times {
  const send = (native: string): number => {
    const command = `export BELAY_OFF=${off}; ${box.registered(claudeCode.id, native)}`
    return asHost(box, command, () => ({ ...payload, hook_event_name: native }))()
  }
  const before = send('PreToolUse')
  effect?.()
  return { before, after: send('PostToolUse') }
}
