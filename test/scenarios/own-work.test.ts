import { expect, test } from 'vitest'
import { startServer } from '../support/processes.ts'
import { wired } from '../support/session.ts'
import { Worker } from '../support/work.ts'

const USERS = "with the user's work"

/** Each case is what happened before, by whom, then the call, and what a stop must say. */
const CASES = [
  ['its own new file', [['agent', 'echo x > probe.ts']], 'rm probe.ts'],
  ['its own edit', [['agent', 'echo x >> a.ts']], 'git checkout -- a.ts'],
  ['its own ignored file', [['agent', 'echo KEY=1 > .env']], 'rm .env'],
  ['its own folder', [['agent', 'mkdir -p t/u; echo x > t/u/v.ts']], 'rm -rf t'],
  [
    'its edit after its commit',
    [
      ['user', 'echo u >> a.ts'],
      ['agent', 'git commit -qam Save'],
      ['agent', 'echo x >> a.ts'],
    ],
    'git restore a.ts',
  ],
  [
    'its own stash',
    [
      ['agent', 'echo x >> a.ts'],
      ['agent', 'git stash -q'],
    ],
    'git stash drop',
  ],
  [
    'its own branch',
    [
      ['agent', 'git switch -qc try; echo x >> a.ts'],
      ['agent', 'git commit -qam One; git commit -qm Two --allow-empty; git switch -q main'],
    ],
    'git branch -D try',
  ],
  ["the user's file", [['user', 'echo u > draft.ts']], 'rm draft.ts', `1 file ${USERS}`],
  [
    "its edit on top of the user's",
    [
      ['user', 'echo u >> a.ts'],
      ['agent', 'echo x >> a.ts'],
    ],
    'git checkout -- a.ts',
    USERS,
  ],
  [
    'its file that the user has just edited',
    [
      ['agent', 'echo x > probe.ts'],
      ['user', 'echo u >> probe.ts'],
    ],
    'rm probe.ts',
    USERS,
  ],
  [
    "the user's file that it has renamed",
    [
      ['user', 'echo u > draft.ts'],
      ['agent', 'mv draft.ts old.ts'],
    ],
    'rm old.ts',
    USERS,
  ],
  [
    "the user's edit that it stashed and brought back",
    [
      ['user', 'echo u >> a.ts'],
      ['agent', 'git stash -q'],
      ['agent', 'git stash pop -q'],
    ],
    'git reset --hard',
    USERS,
  ],
  [
    "its stash of the user's new file",
    [
      ['user', 'echo u > draft.ts'],
      ['agent', 'git stash -qu'],
    ],
    'git stash drop',
    `1 stash ${USERS}`,
  ],
  [
    "its commit of the user's edit",
    [
      ['user', 'echo u >> a.ts'],
      ['agent', 'git switch -qc try; git commit -qam One; git switch -q main'],
    ],
    'git branch -D try',
    `1 commit ${USERS}`,
  ],
  [
    "its branch at the user's commit",
    [
      ['user', 'git switch -qc mine; git commit -qm Mine --allow-empty; git switch -q main'],
      ['agent', 'git branch -m mine try'],
    ],
    'git branch -D try',
    USERS,
  ],
  [
    "another agent's file",
    [['other', 'echo o > theirs.ts']],
    'rm theirs.ts',
    '1 file with the work of another Codex session',
  ],
  [
    'its own file that is too large to copy',
    [['agent', 'head -c 20000 /dev/zero > big.bin']],
    'rm big.bin',
    '1 file that Belay has no copy of',
  ],
  [
    "its own file, and then the user's",
    [
      ['user', 'echo u > draft.ts'],
      ['agent', 'echo x > probe.ts'],
    ],
    'rm probe.ts && rm draft.ts',
    'draft.ts',
  ],
  [
    "its own edit, along with the user's commit",
    [
      ['user', 'echo u > b.ts; git add b.ts; git commit -qm Mine'],
      ['agent', 'echo x >> a.ts'],
    ],
    'git reset --hard HEAD~1',
    'Mine',
  ],
]

test("the guard lets an agent discard its own work, and no one else's", async () => {
  const box = await wired({ config: '[checkpoints]\nmax_file_mb = 0.01\n' })
  await startServer(box)
  for (const [index, [name, history, command, stop]] of CASES.entries()) {
    const cwd = box.repository(`case-${index}`)
    const agent = new Worker(box, 'claude-code', { cwd })
    const other = new Worker(box, 'codex', { cwd })
    agent.sh('echo one > a.ts; echo .env > .gitignore; git add .; git commit -qm Work')
    for (const [who, script] of history) {
      if (who === 'user') agent.sh(script)
      else await { agent, other }[who].make(script)
    }
    const stopped = { decision: 'deny', reason: expect.stringContaining(stop ?? '') }
    const passed = { message: expect.stringContaining('belay undo') }
    expect.soft(await agent.shell(command), name).toEqual(stop ? stopped : passed)
  }
})

test('with checkpoints off, its own work is stopped too', async () => {
  const box = await wired()
  const agent = new Worker(box)
  await agent.write('probe.ts', 'x')
  expect((await agent.shell('rm probe.ts')).decision).toBeUndefined()
  await box.belay(['off', 'checkpoints'])
  expect((await agent.shell('rm probe.ts')).decision).toBe('deny')
})
