import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { lossBy } from '../../../../test/support/guard-context.ts'
import { furnish } from '../../../../test/support/guard-fixture.ts'
import { Sandbox } from '../../../../test/support/sandbox.ts'
import { analyse } from '../../../shell/index.ts'
import { homeAt } from '../../../system/home.ts'
import { FILES } from './files.ts'
import { GIT } from './git.ts'
import { REMOTE } from './remote.ts'

function sceneIn(box, tool, place = {}) {
  const settings = { off: [], disposable: [], protected_branches: ['team/*'], secret_files: [] }
  const around = { cwd: box.project, worktree: box.project, userHome: box.home, ...place }
  return {
    tool,
    commands: tool.commands,
    belay: homeAt(box.belayHome),
    settings,
    env: {},
    ...around,
  }
}

/** The line is only read, never run. */
async function lossOf(box, line, place = {}) {
  const commands = analyse(line, { cwd: place.cwd ?? box.project, home: box.home })
  const context = sceneIn(box, { kind: 'execute', command: line, commands, paths: [] }, place)
  return lossBy([...GIT, ...REMOTE, ...FILES], context)
}

function furnished(whenDone = onTestFinished) {
  const box = new Sandbox('')
  whenDone(() => rmSync(box.root, { recursive: true }))
  furnish(box)
  return box
}

describe('in a checkout with work under way', () => {
  const box = furnished(afterAll)
  symlinkSync(join(box.home, 'Documents'), join(box.project, 'papers'))
  box.write('project/.git/info/exclude', 'bin/\nprivate/\n')
  box.write('project/bin/Debug/app.dll', 'built')
  box.write('project/private/deploy.pem', 'made-up')
  box.write('project/drafts/plan.md', 'a plan')
  box.write('project/src/__pycache__/app.pyc', 'built')
  box.write('.bashrc', 'alias l=ls')
  box.git(box.project, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/live')
  box.git(box.project, 'update-ref', 'refs/remotes/origin/live', 'HEAD~3')

  test.each([
    ['git reset --hard', 'src/app.ts, src/db.ts'],
    ['git checkout -- "*.ts"', 'src/app.ts'],
    ['git rm -rf src', 'src/db.ts'],
    ['git show HEAD:src/app.ts > src/app.ts', 'src/app.ts'],
    ['find src -type f | while read -r f; do rm "$f"; done', 'src/db.ts'],
    ['for f in $(find src -type f); do rm $f; done', 'src/db.ts'],
    ['grep -rl changed src | xargs rm -f', 'src/db.ts'],
    ['git grep -l changed src | xargs rm -f', 'src/db.ts'],
    ['git grep -l --untracked plan | xargs rm', 'drafts/plan.md'],
    ["grep -rl '\\(chan\\)\\+ged' src | xargs rm -f", 'src/db.ts'],
    ['find src -type f | grep -i DB | xargs rm', 'in src/db.ts.'],
    ['find src -type f | grep -e nothing -e db | xargs rm', 'in src/db.ts.'],
    [`python -c 'Path("src/db.ts").unlink()'`, 'src/db.ts'],
    [`perl -e 'unlink "src/db.ts"'`, 'src/db.ts'],
    ['ls src | xargs -I{} rm src/{}', 'src/db.ts'],
    ['cd dist && cd "$(git rev-parse --show-toplevel)" && rm -rf src', 'src/db.ts'],
    ['cd "$(dirname "$PWD")" && rm -rf other-app', 'other-app'],
    ['git clean -fdX', '.env'],
    ['git clean -f', 'in src/untracked.ts.'],
    ['git stash && git clean -fd', 'drafts/plan.md'],
    ['git stash && git stash pop && git reset --hard', 'src/app.ts'],
    ['git stash --help && git reset --hard', 'src/app.ts'],
    ['cd drafts && git add . && git commit -m x && git reset --hard', 'src/db.ts'],
    ["git add . ':!src' && git commit -m x && git reset --hard", 'src/db.ts'],
    ['git add -N . && git commit -m x && git reset --hard', 'src/db.ts'],
    ['git add . && git commit --dry-run && git reset --hard', 'src/db.ts'],
    ['git add drafts && git commit -m x && rm -rf drafts src', 'src/untracked.ts'],
    ['git branch -D feature/unmerged-billing', 'Billing'],
    ['git checkout -B feature/unmerged-billing', 'Billing'],
    ['git branch | grep -v main | xargs git branch -D', 'Billing'],
    ['git stash drop', 'stash@{0}'],
    ['git worktree remove -f project-hotfix', 'project-hotfix/src/app.ts'],
    ['git push -f origin HEAD:live', 'live'],
    ['git push --force-with-lease', 'main'],
    ['git push origin :team/web', 'team/web'],
    ['rm -rf src', 'src/untracked.ts'],
    ["npx rimraf 'src/**/*.ts'", 'src/untracked.ts'],
    ['find ~/Documents ! -empty -delete', '~/Documents'],
    ['rm -rf private', 'private/deploy.pem'],
    ['rm private/deploy.pem', 'private/deploy.pem'],
    ['rm .env', '.env'],
    ['rm -rf papers/', '~/Documents'],
    ['rm -rf "$OUT"/*', 'is empty'],
    ['rm -rf ../project-hotfix/src', 'project-hotfix/src/app.ts'],
    ['rm -rf .git/refs', 'history'],
    ['rm -rf /tmp', '/tmp'],
    ['find . -name "*.ts" -delete', 'src/app.ts'],
    ['find src -type f -print0 | xargs -0 rm', 'src/app.ts'],
    ['rm $(find src -name "db.*")', 'in src/db.ts.'],
    ['git ls-files -o --exclude-standard | xargs rm', 'src/untracked.ts'],
    ['rsync -a --delete dist/ src/', 'src/app.ts'],
    ['shred -u -n 3 src/db.ts', 'src/db.ts'],
    [': > src/app.ts', 'src/app.ts'],
    ['truncate -s 0 src/app.ts', 'src/app.ts'],
    ['mv README.md src/app.ts', 'src/app.ts'],
    ['cp .env.example .env', '.env'],
    ['echo "alias g=git" > ~/.bashrc', '~/.bashrc'],
  ])('%s names %s', async (line, named) => {
    expect(await lossOf(box, line)).toContain(named)
  })

  test.each([
    'git clean -fdx dist bin',
    'git clean -fd -e drafts -e "*.ts"',
    'rm README.md papers',
    "git grep -l '' drafts .env | xargs rm",
    'git add . && git commit -m x && git reset --hard',
    'cd src && git add . && git commit -m x && git clean -fd',
    'git add drafts && git commit -m x && rm -rf drafts',
    "npx rimraf 'src/**/*.pyc'",
    "find ~/Documents -empty ! -name '.*' -delete",
    'rm -rf bin src/__pycache__',
    'find . -name "*.pyc" -exec rm -f {} \\;',
  ])('%s loses nothing', async (line) => {
    expect(await lossOf(box, line)).toBeUndefined()
  })

  test('a delete tool is judged like rm', async () => {
    const deleting = (path) => {
      const context = sceneIn(box, {
        kind: 'delete',
        commands: [],
        paths: [join(box.project, path)],
      })
      return lossBy(FILES, context)
    }
    expect(await deleting('src/app.ts')).toContain('src/app.ts')
    expect(await deleting('README.md')).toBeUndefined()
  })

  test('a deleted folder to run in changes nothing', async () => {
    const cwd = join(box.project, 'gone')
    expect(await lossOf(box, 'rm -rf build', { cwd })).toBeUndefined()
    expect(await lossOf(box, 'rm -rf ../src', { cwd })).toContain('src/app.ts')
  })

  test('without git, sources are the only copy and output is not', async () => {
    box.write('other-app/build/index.js', 'built')
    const cwd = join(box.home, 'other-app')
    expect(await lossOf(box, 'rm index.js', { cwd, worktree: cwd })).toContain('index.js')
    expect(await lossOf(box, 'rm -rf build', { cwd, worktree: cwd })).toBeUndefined()
  })
})

test('a clean checkout may be reset, but not past commits that nothing else holds', async () => {
  const box = furnished()
  box.git(box.project, 'commit', '--all', '--message=Only here')
  expect(await lossOf(box, 'git reset --hard')).toBeUndefined()
  expect(await lossOf(box, 'git reset --hard HEAD~1')).toContain('Only here')
  expect(await lossOf(box, 'git branch backup && git reset --hard HEAD~1')).toBeUndefined()
})

test('a repository in a temporary folder is not scratch while it holds the only copy', async () => {
  const box = furnished()
  const clone = join(box.root, 'clone')
  box.git(box.root, 'clone', box.project, clone)
  expect(await lossOf(box, `rm -rf ${clone}`)).toBeUndefined()
  box.git(clone, 'commit', '--allow-empty', '--message=Unpushed')
  expect(await lossOf(box, `rm -rf ${clone}`)).toContain('Unpushed')
})

test('when git cannot answer, a destructive command stops and says so', async () => {
  const box = furnished()
  box.write('project/.git/index', 'damaged')
  expect(await lossOf(box, 'git reset --hard')).toContain('git could not say')
  expect(await lossOf(box, 'rm -rf src')).toContain('git could not say')
})

test('asking git runs nothing that the repository configures, and writes nothing', async () => {
  const box = furnished()
  const git = (...args) => box.git(box.project, ...args)
  const inner = join(box.project, 'inner')
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', box.project, 'inner')
  const mark = join(box.root, 'ran')
  for (const name of ['spy', 'hooks/post-index-change']) {
    box.write(name, `#!/bin/sh\ntouch '${mark}'\nexit 1\n`)
    chmodSync(join(box.home, name), 0o755)
  }
  const programs = ['core.fsmonitor', 'core.pager', 'diff.spy.textconv', 'gpg.program']
  for (const [top, filter] of [
    [box.project, 'filter.Outer.clean'],
    [inner, 'filter.Inner.process'],
  ]) {
    for (const name of [...programs, filter]) box.git(top, 'config', name, join(box.home, 'spy'))
    box.git(top, 'config', 'core.hooksPath', join(box.home, 'hooks'))
    utimesSync(join(top, 'README.md'), 1, 1)
  }
  box.write('project/.gitattributes', '* filter=Outer diff=spy\n')
  box.write('project/inner/.gitattributes', '* filter=Inner diff=spy\n')
  box.write('project/inner/src/db.ts', 'edited\n')
  const index = readFileSync(join(box.project, '.git/index'))

  expect(await lossOf(box, 'git reset --hard')).toContain('src/app.ts')
  expect(await lossOf(box, 'git submodule update --force')).toContain('inner/src/db.ts')
  expect(await lossOf(box, 'rm -rf inner')).toContain('inner')
  expect(await lossOf(box, 'git stash clear')).toContain('stash@{0}')
  expect(existsSync(mark)).toBe(false)
  expect(readFileSync(join(box.project, '.git/index'))).toEqual(index)

  git('status', '--ignore-submodules')
  expect(existsSync(mark)).toBe(true)
})

test('asking git fetches nothing for a partial clone', async () => {
  const box = furnished()
  const git = (...args) => box.git(box.project, ...args)
  const mark = join(box.root, 'ran')
  const tree = git('rev-parse', 'HEAD^{tree}').trim()
  git('remote', 'add', 'partial', box.root)
  git('config', 'remote.partial.promisor', 'true')
  git('config', 'remote.partial.uploadpack', `touch '${mark}'; false`)
  rmSync(join(box.project, '.git/objects', tree.slice(0, 2), tree.slice(2)))

  expect(await lossOf(box, 'git reset --hard')).toContain('git could not say')
  expect(existsSync(mark)).toBe(false)
})
