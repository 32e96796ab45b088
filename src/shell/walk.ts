import {
  type AndOr,
  type Case,
  type CompoundList,
  type Function as Definition,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  parse,
  type Redirected,
  type Select,
  type SyntaxNode,
} from 'unbash'
import { ANY_NUMBER } from './braces.ts'
import { chosenItem, type Outcome, outcomeOf } from './conditions.ts'
import { fallbackScan } from './fallback-scan.ts'
import {
  connect,
  type Frame,
  MAX_DEPTH,
  readRoughly,
  spendBudget,
  stream,
  subshell,
} from './frame.ts'
import { record } from './record.ts'
import { redirect } from './redirects.ts'
import type { Scope } from './scope.ts'
import { runSimple } from './simple.ts'
import { approximate, unknown, type Value } from './value.ts'
import { expandWord, runSubstitutions } from './words.ts'

/** Added to the cost of each iteration or call, so that short ones use up the budget too. */
const REPEAT_COST = 32

/** Records the commands of a script. Over a limit, ours or the parser's, it falls back to a scan. */
export function runCode(code: string, frame: Frame, parsed?: ParsedScript): void {
  if (frame.depth >= MAX_DEPTH || (!parsed && !spendBudget(frame, code.length + REPEAT_COST))) {
    fallbackScan(code, frame)
    return
  }
  try {
    const script = parsed ?? parse(code)
    walk(script, { ...frame, depth: frame.depth + 1 })
    if (script.errors?.some(({ message }) => message.includes('depth exceeded'))) {
      fallbackScan(code, frame)
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    fallbackScan(code, frame)
  }
}

/** Over a limit, a function's body is read one last time, with all variables unknown. */
export function callFunction(definition: Definition, words: Value[], frame: Frame): void {
  const { scope } = frame
  const inner = { ...frame, depth: frame.depth + 1 }
  if (inner.depth < MAX_DEPTH / 2 && spendOnRepeat(definition, frame)) {
    const { positional } = scope
    scope.positional = words
    walk(definition.body, inner)
    scope.positional = positional
  } else {
    readRoughly(definition, inner, (rough) => walk(definition.body, rough))
  }
}

function walk(node: SyntaxNode, frame: Frame): void {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      for (const { command, background } of node.commands) {
        if (frame.scope.hasEnded) break
        const own = background ? subshell(frame) : frame
        if (own.scope.exitsOnError && command.type !== 'AndOr') walkToSuccess(command, own)
        else walk(command, own)
      }
      break
    case 'Command':
      runSimple(node, frame)
      if (frame.scripts.length > 0 && node.name?.text === 'exit') frame.scope.hasEnded = true
      break
    case 'AndOr':
      walkChain(node, frame)
      break
    case 'Pipeline':
      walkPipeline(node, frame)
      break
    case 'Redirected':
      walkRedirected(node, frame)
      break
    case 'Subshell':
    case 'Coproc':
      walk(node.body, subshell(frame))
      break
    case 'BraceGroup':
      walk(node.body, frame)
      break
    case 'If':
      walkIf(node, frame)
      break
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) {
        runSubstitutions(word, capturing(frame))
      }
      walkCase(node, frame)
      break
    case 'While':
      walk(node.clause, frame)
      if (outcomeOf(node.clause, frame) !== (node.kind === 'until')) walk(node.body, frame)
      break
    case 'For':
    case 'Select':
      walkFor(node, frame)
      break
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) runSubstitutions(part, capturing(frame))
      }
      walk(node.body, frame)
      break
    case 'Function':
      frame.analysis.functions.set(node.name.value, node)
      break
    default:
      runSubstitutions(node, capturing(frame))
  }
}

/** Walks a node, and goes on as the shell would if it succeeded. */
function walkToSuccess(node: SyntaxNode, frame: Frame): void {
  const { commands } = frame.analysis
  const start = commands.length
  walk(node, frame)
  if (commands.length > start && endsWithItsStatus(node)) {
    frame.scope.succeeded = commands.length - 1
  }
}

/** Whether the node succeeds only if the last command in it does. */
function endsWithItsStatus(node: SyntaxNode | undefined): boolean {
  switch (node?.type) {
    case 'Command':
      return true
    case 'AndOr':
      return !node.operators.includes('||') && endsWithItsStatus(node.commands.at(-1))
    case 'Pipeline':
      return node.prefixes.every(({ type }) => type !== 'Negation')
    case 'CompoundList':
      return endsWithItsStatus(node.commands.at(-1)?.command)
    case 'Redirected':
      return endsWithItsStatus(node.command)
    case 'Subshell':
    case 'BraceGroup':
      return endsWithItsStatus(node.body)
    default:
      return false
  }
}

/** A `cd` is taken to succeed. What follows `||` runs as if the command before it had not. */
function walkChain({ commands, operators }: AndOr, frame: Frame): void {
  const { scope, analysis } = frame
  let { cwd: cwdBefore, succeeded } = scope
  let outcome: Outcome = true
  for (const [index, command] of commands.entries()) {
    const isFallback = operators[index - 1] === '||'
    if (outcome === 'unknown' || outcome === isFallback) continue
    const isCertain: boolean = outcome !== undefined
    const own = outcomeOf(command, frame)
    outcome = isCertain || own !== true ? own : undefined
    if (isFallback) {
      const fallback = subshell(frame)
      Object.assign(fallback.scope, { cwd: cwdBefore, succeeded })
      walk(command, fallback)
      if (scope.cwd !== cwdBefore) fallback.scope.cwd = scope.cwd
      scope.merge(fallback.scope)
      // After `a || exit`, the rest runs only if `a` succeeded.
      if (analysis.commands.at(-1)?.program === 'exit') succeeded = scope.succeeded
      scope.succeeded = succeeded
    } else {
      cwdBefore = scope.cwd
      walkToSuccess(command, frame)
      scope.hasEnded &&= isCertain
    }
  }
  scope.succeeded = succeeded
}

function walkPipeline({ commands }: Pipeline, frame: Frame): void {
  let { stdin } = frame
  for (const [index, command] of commands.entries()) {
    const stdout = index === commands.length - 1 ? frame.stdout : stream('pipe')
    walk(command, commands.length === 1 ? frame : { ...subshell(frame), stdin, stdout })
    stdin = stdout
  }
}

function walkRedirected({ command, redirects }: Redirected, outer: Frame): void {
  const { commands } = outer.analysis
  const targets = capturing(outer)
  const frame = redirect(redirects, outer, targets)
  const position = commands.length
  walk(command, frame)
  if (commands.length === position) record('', [], frame)
  connect(targets.stdout, position)
}

function walkIf(node: If, frame: Frame): void {
  const branches: Scope[] = []
  let last = node.else
  for (const { clause, then } of [node, ...node.elif]) {
    const { succeeded } = frame.scope
    const outcome = outcomeOf(clause, frame)
    walkToSuccess(clause, frame)
    if (outcome === undefined) branches.push(branch(then, frame))
    frame.scope.succeeded = succeeded
    if (outcome === true || outcome === 'unknown') {
      last = outcome === true ? then : undefined
      break
    }
  }
  if (last) walk(last, frame)
  if (branches.length > 0) frame.scope.hasEnded = false
  for (const each of branches) frame.scope.merge(each)
}

function walkCase(node: Case, frame: Frame): void {
  if (frame.scripts.length === 0) {
    for (const { body } of node.items) frame.scope.merge(branch(body, frame))
    return
  }
  const item = chosenItem(node, frame)
  if (item) walk(item.body, frame)
}

/** Past the budget, one last pass stands for the remaining words. */
function walkFor({ name, wordlist, body }: For | Select, frame: Frame): void {
  const listing = capturing(frame)
  const listed = wordlist?.flatMap((word) => expandWord(word, listing))
  const { commands } = frame.analysis
  const anything = unknown(`$${name.value}`)
  const items = listed ?? frame.scope.get('@') ?? [anything]
  for (const item of items) {
    const isWithinBudget = spendOnRepeat(body, frame)
    const value = item.isUnknown ? { ...anything, isApproximate: item.isApproximate } : item
    frame.scope.set(name.value, [isWithinBudget ? value : summarize(items, anything)])
    const start = commands.length
    walk(body, frame)
    // What a substitution lists goes to the last command that is given the variable.
    const taker = commands.slice(start).findLastIndex(({ args }) => args.includes(anything.text))
    if (taker >= 0) connect(listing.stdout, start + taker)
    if (!isWithinBudget) return
  }
}

/** One value that stands for all of these. */
function summarize(items: readonly Value[], variable: Value): Value {
  const areNumbers = items.every(({ text }) => text === ANY_NUMBER || /^-?\d+$/.test(text))
  return areNumbers ? { text: ANY_NUMBER, isGlob: true } : approximate(variable.text)
}

function branch(body: CompoundList, frame: Frame): Scope {
  const inner = subshell(frame)
  walk(body, inner)
  return inner.scope
}

function capturing(frame: Frame): Frame {
  return { ...frame, stdout: stream('captured') }
}

function spendOnRepeat({ pos, end }: SyntaxNode, frame: Frame): boolean {
  return spendBudget(frame, end - pos + REPEAT_COST)
}
