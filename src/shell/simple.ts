import type { Assignment, Command } from 'unbash'
import { connect, type Frame, stream, subshell } from './frame.ts'
import { invoke } from './invoke.ts'
import { lookUp } from './parameters.ts'
import { record } from './record.ts'
import { redirect } from './redirects.ts'
import { join, unknown, type Value } from './value.ts'
import { expandText, expandWord, runSubstitutions } from './words.ts'

/** Records a simple command: its substitutions first, then the command that takes their output. */
export function runSimple(node: Command, outer: Frame): void {
  const { analysis } = outer
  // The command stays the pipe's reader, since a substitution that reads it passes the text on.
  const stdin = outer.stdin && { ...outer.stdin, writers: [] }
  const capturing = { ...outer, stdin, stdout: stream('captured') }
  const words = expandArguments(node, capturing)
  const [name] = words

  const assignments = node.prefix.filter((part) => part.type === 'Assignment')
  const own = name && assignments.length > 0 ? subshell(outer) : outer
  for (const assignment of assignments) {
    // Output that goes into a variable is not handed to the command as an argument.
    const items = assignedItems(assignment, { ...own, stdout: stream('captured') })
    own.scope.set(assignment.name, items, { isExported: name !== undefined })
  }

  const frame = redirect(node.redirects, own, capturing)
  const position = analysis.commands.length
  if (name) invoke(words, frame)
  if (analysis.commands.length === position && node.redirects.length > 0) record('', [], frame)
  if (analysis.commands.length > position) connect(capturing.stdout, position)

  const definition = name && analysis.functions.get(name.text)
  if (definition) analysis.callFunction(definition, words, frame)
}

function expandArguments(node: Command, frame: Frame): Value[] {
  const words = node.name ? expandWord(node.name, frame) : []
  for (const argument of node.args) {
    if (argument.type === 'Word') {
      for (const value of expandWord(argument, frame)) words.push(value)
    } else if (argument.value.type === 'Word') {
      words.push(join([{ text: argument.name }, join(assignedItems(argument, frame))], '='))
    } else {
      frame.scope.set(argument.name, assignedItems(argument, frame))
      words.push({ text: argument.name })
    }
  }
  return words
}

function assignedItems({ name, value, append, index }: Assignment, frame: Frame): Value[] {
  if (index) runSubstitutions(index, frame)
  const earlier = append || index ? (lookUp(name, frame) ?? [unknown(`$${name}`)]) : []
  if (value.type === 'ArrayValue') {
    return [...earlier, ...value.elements.flatMap((word) => expandWord(word, frame))]
  }
  const items = [...earlier, expandText(value, frame)]
  return index ? items : [join(items, '')]
}
