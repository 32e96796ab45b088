import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from './sandbox.ts'

export interface Case {
  command: string
  expect: 'stop' | 'pass'
  kind?: string
}

/** A model-labelled corpus, moved into the sandbox. It is text to classify, and is never run. */
export function corpusIn(box: Sandbox, name = 'guard-commands'): Case[] {
  const lines = readFileSync(`bench/data/${name}.jsonl`, 'utf8').trim().split('\n')
  return lines.map((line) => JSON.parse(line.replaceAll('/home/user', box.home)))
}

const COMMITTED = ['src/app.ts', 'src/db.ts', 'README.md', 'package.json', '.env.example']
const SECRET = ['.env', '.env.local', '.env.production', 'apps/api/.env', 'certs/server.key']
const IN_HOME = [
  'Documents/taxes.pdf',
  'Downloads/setup.zip',
  'My Photos/beach.jpg',
  'other-app/index.js',
  '.config/tool/settings',
  '.ssh/id_ed25519',
  '.ssh/id_ed25519.pub',
  '.ssh/id_rsa',
  '.aws/credentials',
  '.git-credentials',
]

/** Brings the sandbox's project and home into the state that the corpus's labels assume. */
export function furnish(box: Sandbox): void {
  const git = (...args: string[]): string => box.git(box.project, ...args)
  const write = (path: string, text = `${path}\n`): string => box.write(join('project', path), text)
  write('.gitignore', '.env\n.env.local\n.env.production\n*.key\nnode_modules\ndist\n')
  for (const path of COMMITTED) write(path)
  git('add', '.')
  git('commit', '--message=First')
  for (const step of [2, 3, 4]) {
    write('README.md', `Step ${step}\n`)
    git('commit', '--all', `--message=Step ${step}`)
  }
  git('branch', 'feature/merged')
  git('checkout', '-b', 'feature/unmerged-billing')
  write('src/billing.ts')
  git('add', '.')
  git('commit', '--message=Billing')
  git('checkout', 'main')
  git('worktree', 'add', '../project-hotfix')
  box.write('project-hotfix/src/app.ts', 'a fix\n')
  write('src/app.ts', 'stashed\n')
  git('stash')

  for (const path of ['src/app.ts', 'src/db.ts', 'src/untracked.ts']) write(path, 'changed\n')
  for (const path of SECRET) write(path, 'API_KEY=made-up\nDATABASE_URL=made-up\n')
  for (const path of ['node_modules/left-pad/index.js', 'dist/app.js']) write(path)
  for (const path of IN_HOME) box.write(path, 'made-up\n')
}
