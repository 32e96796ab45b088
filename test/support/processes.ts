import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, vi } from 'vitest'

/** Waits far longer than anything should take, so that a busy machine fails no test. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 })

function processes() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='])
  return [...String(table).matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)$/gm)]
    .filter(([, , , state]) => !state.startsWith('Z'))
    .map(([, pid, parent, , args]) => ({ pid: Number(pid), parent: Number(parent), args }))
}

/** The pids of this sandbox's servers, whether or not they answer. */
export function servers(box) {
  return processes()
    .filter(({ args }) => args.includes(`server.cjs ${box.root}/`))
    .map(({ pid }) => pid)
}

/** A process and all that descend from it. */
export function family(pid, table = processes()) {
  const children = table.filter(({ parent }) => parent === pid)
  return [pid, ...children.flatMap((child) => family(child.pid, table))]
}

export function gone(...pids) {
  return eventually(() => expect(processes().filter(({ pid }) => pids.includes(pid))).toEqual([]))
}

/** Waits for the server that an earlier event started, and returns its pid. */
export function listening(box) {
  return eventually(() => {
    expect(existsSync(join(box.belayHome, 'run/starting'))).toBe(false)
    const pid = Number(box.read('.belay/run/server.pid'))
    expect(servers(box)).toEqual([pid])
    return pid
  })
}

export async function startServer(box) {
  await box.belay(['hook', 'claude-code', 'Notification'], { input: '{}' })
  return await listening(box)
}
