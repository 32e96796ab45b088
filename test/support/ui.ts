import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { SessionKey } from '../../src/core/sessions.ts'
import { recordEntries } from '../../src/sessions/index.ts'
import { Store } from '../../src/store/store.ts'
import { homeAt } from '../../src/system/home.ts'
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

/** Makes a session long, with one step for each of the commands that it returns. */
export async function addCommands(
  box: Sandbox,
  key: SessionKey,
  amount: number,
): Promise<string[]> {
  const commands = Array.from({ length: amount }, (_, index) => `echo ${index}`)
  const store = new Store(box.belayHome)
  await recordEntries(homeAt(box.belayHome), store, {
    source: { ...key, project: box.project, projectId: box.project, id: 'calls', name: 'mcp' },
    entries: commands.map((command) => ({ type: 'ACTION', tool: 'Bash', command })),
    retention: { keep_days: 1, keep_entries: 1000 },
  })
  store.close()
  return commands
}
