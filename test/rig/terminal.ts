// A person at a client's own interface. The tmux server is the run's own, and ends with its namespace.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** One thing that the person does. The session ends after the last. */
export type Move =
  /** Waits until the screen has this text, and notes the screen. */
  | { waitFor: string }
  /** The same, until this file has some text. */
  | { waitForFile: string }
  /** Types a prompt and sends it. */
  | { send: string }
  /** A key, by tmux's name for it, such as `Enter` or `Escape`. */
  | { press: string }

export interface Watched {
  /** The screen at the end of each wait, also of one that timed out. */
  screens: string[]
  timedOut: boolean
}

interface Place {
  cwd: string
  env: Record<string, string>
  timeoutMs: number
}

/** So tall that a whole session stays in view, also where a client keeps no scrollback. */
const SIZE = ['-x', '140', '-y', '200']
const POLL_MS = 200

export async function playInTerminal(
  argv: readonly string[],
  moves: readonly Move[],
  { cwd, env, timeoutMs }: Place,
): Promise<Watched> {
  const server = ['-u', '-f', '/dev/null', '-S', resolve('tmux')]
  const tmux = (...args: string[]): string =>
    execFileSync('tmux', [...server, ...args], { cwd, env, encoding: 'utf8' })
  const screen = (): string => tmux('capture-pane', '-p', '-S', '-').trimEnd()
  const deadline = Date.now() + timeoutMs
  const screens: string[] = []

  async function waitUntil(isMet: () => boolean): Promise<void> {
    do await sleep(POLL_MS)
    while (!isMet() && Date.now() < deadline)
  }

  /** A client takes an Enter that comes right after text for part of a paste. */
  async function send(prompt: string): Promise<void> {
    const copies = (): number => screen().split(prompt).length
    const before = copies()
    tmux('send-keys', '-l', '--', prompt)
    await waitUntil(() => copies() > before)
    await sleep(POLL_MS)
    tmux('send-keys', 'Enter')
  }

  // The last words of a client that exits stay on the screen.
  tmux('set-option', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', ...SIZE, ...argv)
  for (const move of moves) {
    if ('press' in move) {
      tmux('send-keys', move.press)
    } else if ('send' in move) {
      await send(move.send)
    } else {
      await waitUntil(() =>
        'waitFor' in move
          ? screen().includes(move.waitFor)
          : readFileSync(move.waitForFile).length > 0,
      )
      screens.push(screen())
    }
    if (Date.now() >= deadline) return { screens, timedOut: true }
  }
  return { screens, timedOut: false }
}
