import { count, oneLine } from '../../../core/text.ts'
import type { Finding } from '../../../plugin-check/finding.ts'
import { type CheckOptions, checkPackage, pinFileOf } from '../../../plugin-check/index.ts'
import { paint, pretty, print, printJson } from '../../../terminal/output.ts'

export function reportOnPackage(
  directory: string,
  options: CheckOptions & { json?: boolean },
): void {
  const all = checkPackage(directory, options)
  const findings = all.filter(({ accepted }) => accepted === undefined)
  if (findings.length > 0) process.exitCode = 1
  if (options.json) {
    printJson(findings)
    return
  }
  if (options.pin) print(`Wrote ${pretty(pinFileOf(directory, options))}.`)
  for (const each of findings) printFinding(each)
  const accepted = all.length - findings.length
  if (accepted > 0) print(`The pin file accepts ${count(accepted, 'finding')}, with the reasons.`)
  print(findings.length > 0 ? `${count(findings.length, 'finding')}.` : 'No findings.')
}

function printFinding({ file, line, rule, message, remedy }: Finding): void {
  const place = oneLine(line === undefined ? file : `${file}:${line}`)
  print(`${paint('bold', place)}: ${paint('red', rule)}: ${oneLine(message)}`, `  ${remedy}`)
}
