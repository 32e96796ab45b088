export type Target = { atMost: number } | { atLeast: number }

/** Prints a figure beside its target. A miss makes the run fail, after every figure is printed. */
export function report(what: string, value: number, unit: string, target?: Target): void {
  const figure = `${value.toFixed(value < 10 ? 2 : 1)} ${unit}`
  console.log(`  ${what.padEnd(64)}${figure.padStart(12)}${target ? judge(value, target) : ''}`)
}

export function heading(title: string): void {
  console.log(`\n${title}`)
}

export function skipped(what: string, why: string): void {
  console.log(`  ${what}: SKIPPED, ${why}`)
}

function judge(value: number, target: Target): string {
  const isMet = 'atMost' in target ? value <= target.atMost : value >= target.atLeast
  if (!isMet) process.exitCode = 1
  const bound = 'atMost' in target ? `at most ${target.atMost}` : `at least ${target.atLeast}`
  return `  ${isMet ? 'met' : 'MISSED'} (${bound})`
}
