import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { CallName, Sent } from '../../src/ui/inputs.ts'
import type { Answers } from '../../src/ui/shapes.ts'
import type { Sandbox } from './sandbox.ts'

export type Caller = <Name extends CallName>(
  name: Name,
  input?: Sent<Name>,
) => Promise<Answers[Name]>

/** Starts `belay ui`, and gives the link that it prints. */
export async function startUi(box: Sandbox): Promise<{ link: URL; stop(): void }> {
  const child = spawn(process.execPath, [box.cli, 'ui'], {
    cwd: box.project,
    env: box.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const [line] = await once(createInterface(child.stdout), 'line')
  return { link: new URL(line), stop: () => void child.kill() }
}

export function tokenOf(link: URL): string {
  return link.hash.replace('#token=', '')
}

/** Uses the link as the page does. */
export async function enter(link: URL): Promise<Caller> {
  async function post<Answer>(name: string, credential: string, input: object): Promise<Answer> {
    const response = await fetch(`${link.origin}/api/${name}`, {
      method: 'POST',
      headers: { origin: link.origin, authorization: `Bearer ${credential}` },
      body: JSON.stringify(input),
    })
    if (!response.ok) throw new Error(await response.text())
    return (await response.json()) as Answer
  }
  const { key } = await post<{ key: string }>('enter', tokenOf(link), {})
  return (name, input) => post(name, key, input ?? {})
}
