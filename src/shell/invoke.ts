import { LINUX } from '../system/path-rules.ts'
import { runBuiltin } from './builtins.ts'
import { type Frame, MAX_DEPTH, subshell } from './frame.ts'
import { interpret, runInput, runInShell } from './interpreters.ts'
import { runInlineScript } from './languages.ts'
import { record, recordHiddenCode } from './record.ts'
import { Scope } from './scope.ts'
import { runScriptFile } from './script-files.ts'
import { guessWrapped } from './unknown-wrappers.ts'
import { type Layer, leadingOptions, readLayer } from './unwrap.ts'
import { asAssignment, join, programName, unknown, type Value } from './value.ts'

const IN_SAME_SHELL = ['command', 'builtin', 'time']
const SYSTEM_FOLDER = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/
const FIND_ACTIONS = ['-exec', '-execdir', '-ok', '-okdir']
const GIT_OPTIONS = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env']
const GIT_VARIABLES = { '--git-dir': 'GIT_DIR', '--work-tree': 'GIT_WORK_TREE' }

/** Records what a list of expanded words runs, looking through its wrappers. */
export function invoke(line: Value[], outer: Frame): void {
  const words = [...line]
  let frame = outer
  let start = 0
  for (;;) {
    const layer = readLayer(words, start, frame.analysis.wrappers)
    if (!layer) break
    const { wrapper, end, code, name } = layer
    const next = words[end]
    if (wrapper.takesScripts && next && /\s/.test(next.text) && frame.depth < MAX_DEPTH) {
      const scripts = words.slice(end).filter(({ text }) => /\s/.test(text))
      for (const script of scripts) runInShell(script, [], enter(layer, frame))
      // It may do more than these scripts, so it is a command too.
      record(programName(words[start] ?? next), words.slice(start + 1), frame)
      return
    }
    if (code || (next && wrapper.joins && frame.depth < MAX_DEPTH)) {
      const rest = words.slice(end)
      runInShell(join(code ? [code, ...rest] : rest), [], enter(layer, frame))
      return
    }
    if (next && wrapper.joins && /\s/.test(next.text)) recordHiddenCode(frame)
    if (!next || next.text.startsWith('-')) {
      run(words.slice(start), frame)
      if (wrapper.opensShell && frame.stdin) runInput([], enter(layer, frame))
      return
    }
    frame = enter(layer, frame)
    if (name === 'xargs' && layer.placeholder === undefined) words.push(unknown('{}'))
    if (wrapper.isPackage) words[end] = { ...next, text: next.text.replace(/(?<=.)@[^/@]*$/, '') }
    start = end
  }
  run(words.slice(start), frame)
}

/** The frame of the command under a wrapper. */
function enter(layer: Layer, outer: Frame): Frame {
  const { name, wrapper, folders, assignments, placeholder } = layer
  const frame = IN_SAME_SHELL.includes(name) ? { ...outer } : subshell(outer)
  if (outer.via.length < MAX_DEPTH || !outer.via.includes(name)) frame.via = [...outer.via, name]
  if (wrapper.isRemote) {
    // The files that its output is redirected to are still this machine's.
    if (!outer.isRemote && outer.writes.length > 0) record('', [], { ...outer, stdin: undefined })
    const scope = new Scope({ paths: LINUX })
    scope.isApproximate = outer.scope.isApproximate
    Object.assign(frame, { isRemote: true, scope, writes: [], truncates: [] })
  }
  if (name === 'xargs') {
    frame.stdin &&= { ...frame.stdin, chunks: [] }
    if (frame.placeholders.length > MAX_DEPTH) frame.scope.isApproximate = true
    else if (placeholder) frame.placeholders = [...frame.placeholders, placeholder]
  }
  for (const folder of folders) frame.scope.changeFolder(folder)
  for (const word of assignments) {
    const [variable, value] = asAssignment(word) ?? []
    if (variable && value) frame.scope.set(variable, [value], { isExported: true })
  }
  return frame
}

function run([name = { text: '' }, ...args]: Value[], frame: Frame): void {
  const program = programName(name)
  if (name.isApproximate) recordHiddenCode(frame)
  const { commands } = frame.analysis
  const position = commands.length
  const path = /[/\\]/.test(name.text) && !SYSTEM_FOLDER.test(name.text) ? name.text : undefined
  if (program === 'git') {
    runGit(args, frame)
  } else if (!interpret(program, args, frame)) {
    record(program, args, frame)
    runBuiltin(program, args, frame.scope)
    runInlineScript(frame)
    if (program === 'find') runFindActions(args, frame)
    const isScript =
      path && runScriptFile([name, ...args], { ...frame, via: [...frame.via, program] })
    if (!isScript) runGuessed(program, args, frame)
  }
  const command = commands[position]
  if (command?.program !== program || command.via !== frame.via) return
  if (path) command.path = path
  for (const started of commands.slice(position + 1)) started.parent = position
}

function runGuessed(program: string, args: Value[], outer: Frame): void {
  const wrapped = guessWrapped(program, args)
  if (!wrapped || outer.analysis.functions.has(program)) return
  const frame = { ...subshell(outer), via: [...outer.via, program], depth: outer.depth + 1 }
  if (frame.depth > MAX_DEPTH) recordHiddenCode(frame)
  else if (Array.isArray(wrapped)) invoke(wrapped, frame)
  else runInShell(wrapped, [], frame)
}

function runGit(args: Value[], outer: Frame): void {
  const { options, end } = leadingOptions(args, 0, GIT_OPTIONS)
  const frame = end > 0 ? subshell(outer) : outer
  for (const { value, position } of options.values('-C')) {
    frame.scope.changeFolder({ ...args[position], text: value })
  }
  for (const [option, variable] of Object.entries(GIT_VARIABLES)) {
    const text = options.value(option)
    if (text !== undefined) frame.scope.set(variable, [{ text }])
  }
  // Git hands these settings on in the same variable.
  const settings = options.values('-c').map(({ value }) => `'${value}'`)
  if (settings.length > 0) frame.scope.set('GIT_CONFIG_PARAMETERS', [{ text: settings.join(' ') }])
  record('git', end < args.length ? args.slice(end) : args, frame)
}

function runFindActions(args: Value[], outer: Frame): void {
  for (let index = 0; index < args.length; index++) {
    const action = args[index]?.text ?? ''
    if (!FIND_ACTIONS.includes(action)) continue
    const start = index + 1
    while (index < args.length && !endsAction(args, index)) index++

    const frame = { ...subshell(outer), via: [...outer.via, 'find'], depth: outer.depth + 1 }
    frame.placeholders = [...outer.placeholders, '{}']
    if (action.endsWith('dir')) frame.scope.moveTo(undefined)
    // Over the depth limit, only the innermost of nested finds is followed.
    frame.scope.isApproximate ||= frame.depth >= MAX_DEPTH
    const words = args.slice(start, index)
    const last = words.findLastIndex(({ text }) => FIND_ACTIONS.includes(text))
    invoke(frame.depth < MAX_DEPTH ? words : words.slice(last + 1), frame)
  }
}

function endsAction(args: Value[], index: number): boolean {
  const text = args[index]?.text
  return text === ';' || (text === '+' && args[index - 1]?.text === '{}')
}
