import { spawnSync } from 'node:child_process'
import type { Sandbox } from '../test/support/sandbox.ts'

/** Does one run, and returns how many milliseconds the part that matters took. */
export type Subject = () => number

/** Runs a command as a host does: through `sh -c`, with the payload on stdin. */
export function asHost(box: Sandbox, command: string, payload: () => unknown): Subject {
  return () => {
    const input = Buffer.from(JSON.stringify(payload()))
    const started = performance.now()
    const run = spawnSync('/bin/sh', ['-c', command], { input, cwd: box.project, env: box.env })
    const ms = performance.now() - started
    const hasFailed = run.status === 0 ? run.stderr.includes('belay:') : run.status !== 2
    if (hasFailed) throw new Error(`${command} failed (${run.status}): ${run.stderr}`)
    return ms
  }
}

/** Takes turns, in a new order each round, so that noise and order favour no subject. */
export function interleave<Name extends string>(
  subjects: Record<Name, Subject>,
  rounds: number,
): Record<Name, number[]> {
  const entries = Object.entries<Subject>(subjects).map(([name, run]) => ({
    name,
    run,
    times: [] as number[],
  }))
  const random = seededRandom(1)
  for (let round = 0; round < rounds; round++) {
    const order = entries.map((entry) => ({ entry, at: random() })).sort((a, b) => a.at - b.at)
    for (const { entry } of order) entry.times.push(entry.run())
  }
  const times = entries.map(({ name, times }) => [name, times])
  return Object.fromEntries(times)
}

export function percentile(times: readonly number[], share: number): number {
  const sorted = times.toSorted((a, b) => a - b)
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN
}

export function median(times: readonly number[]): number {
  return percentile(times, 0.5)
}

export async function medianOf(rounds: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = []
  while (times.length < rounds) {
    const started = performance.now()
    await work()
    times.push(performance.now() - started)
  }
  return median(times)
}

/** Numbers from 0 to 1 that are the same in every run. */
export function seededRandom(seed: number): () => number {
  let state = seed
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return state / 2 ** 32
  }
}
