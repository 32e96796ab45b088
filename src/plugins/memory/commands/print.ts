import type { Memory } from '../../../core/memory.ts'
import { print } from '../../../terminal/output.ts'
import { formatJson, toLine } from '../transfer/line.ts'

/** One memory as an object in the line format, or several as an array. */
export function printAsJson(found: Memory | Memory[]): void {
  print(formatJson(Array.isArray(found) ? found.map(toLine) : toLine(found), 2))
}
