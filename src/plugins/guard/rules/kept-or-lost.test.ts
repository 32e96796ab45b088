import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { contextOf, lossBy } from '../../../../test/support/guard-context.ts'
import { Sandbox } from '../../../../test/support/sandbox.ts'
import { RULES } from './index.ts'

/** A checkout with one commit. Lines are only judged there, never run. */
function checkout(whenDone = onTestFinished) {
  const box = new Sandbox('')
  whenDone(() => rmSync(box.root, { recursive: true }))
  const git = (...args) => box.git(box.project, ...args)
  const write = (path, text = `${path}\n`) => box.write(join('project', path), text)
  const commit = (path, text) => {
    write(path, text)
    git('add', path)
    git('commit', `--message=Change ${path}`)
  }
  const lossOf = (line, disposable = []) => {
    const context = contextOf(line, box.home)
    context.settings.disposable.push(...disposable)
    return lossBy(RULES, context)
  }
  commit('list.txt', 'a\nb\nc\nd\ne\n')
  return { box, git, write, commit, lossOf }
}

test.each([
  ['cd build; rm -rf *', true],
  ['cd build\ngit clean -fd', true],
  ['cd build && ls; rm -rf *', true],
  ['cd build && rm -rf *', false],
  ['cd build || exit 1; rm -rf *', false],
  ['cd build || { echo missing; exit 1; }; rm -rf *', false],
  ['if [ -d build ]; then cd build; rm -rf *; fi', false],
  ['set -e; cd build; rm -rf *', false],
  ['tar xf build.tar; cd build; rm -rf *', false],
])('after a cd to a missing folder, %j loses work: %s', async (line, isLost) => {
  const { write, lossOf } = checkout()
  write('draft.md')
  expect(await lossOf(line)).toEqual(isLost ? expect.stringContaining('draft.md') : undefined)
})

describe('ignored files', () => {
  const { box, write, lossOf } = checkout(afterAll)
  write('.git/info/exclude', '/*\n')
  const deleting = (files) => {
    for (const file of files) write(file)
    return lossOf(`rm -rf ${files[0].split('/')[0]}`)
  }

  test.each([
    'takes/monday/a.flac',
    'train.jsonl.zst',
    'study/a.wav study/b.wav study/plot.js',
    'pgdata/base/1/112',
    'out/best.safetensors',
    'data/vendor/prices.csv',
    'uploads/7/scan.png uploads/index.html',
    'compose.override.yml',
    'config/app.toml',
  ])('%s is data', async (files) => {
    expect(await deleting(files.split(' '))).toContain(files.split(' ')[0])
  })

  test.each([
    'www/media/intro.mp4 www/index.html',
    'release/tests/input.csv release/CMakeCache.txt',
    'stage/seed.db stage/appsettings.json stage/App.dll',
    'py311/lib/data/iris.csv py311/pyvenv.cfg',
    'dist/intro.mp4',
    'collected/img/a.jpg collected/css/base.css collected/js/core.js',
    'test-results/login/video.webm',
    'paper.pdf',
    'test.db',
  ])('%s is output', async (files) => {
    expect(await deleting(files.split(' '))).toBeUndefined()
  })

  test.each([
    ['rm -rf runs', 'runs/', true],
    ['rm -rf runs', '*.csv', true],
    ['rm -rf runs', './runs/1', true],
    ['rm -rf runs', 'runs/2', false],
    ['rm -rf runs', 'project', false],
    ['rm -rf ~/runs', 'runs', false],
    ['rm -rf ~/runs', '~/runs', true],
    ['rm -rf ~', '~/*', false],
    ['rm -rf .git', '*', false],
    ['sqlite3 runs/app.db "DROP TABLE t"', 'runs', true],
    ['dropdb shop_dev', '*_dev', true],
    ['dropdb -U shop_dev shop', '*_dev', false],
    ['psql postgres://db/shop_dev -c "TRUNCATE t"', 'shop_dev', true],
    ['psql -c "DROP DATABASE shop_dev"', 'shop_dev', true],
    ['psql shop -c "DROP DATABASE shop_dev; DROP TABLE t"', 'shop_dev', false],
    ['psql shop_dev -c "DROP DATABASE shop"', 'shop_dev', false],
    ['psql shop -c "DROP TABLE shop_dev"', 'shop_dev', false],
    ['mysql shop_dev -e "DROP TABLE shop.t"', 'shop_dev', false],
    ['DATABASE_URL=postgres://db/shop_dev npx prisma migrate reset', 'shop_dev', true],
    ['npx prisma migrate reset', 'shop_dev', false],
  ])('%s, with %s disposable, passes: %s', async (line, pattern, passes) => {
    write('runs/1/scores.csv')
    box.write('runs/scores.csv', 'made-up')
    expect(await lossOf(line)).toBeDefined()
    expect((await lossOf(line, [pattern])) === undefined).toBe(passes)
  })
})

test.each([
  ['squashed', ['merge', '--squash', 'topic'], ['commit', '--message=Squashed']],
  ['picked', ['cherry-pick', 'topic~1', 'topic']],
])('a branch that was %s may go, until it has more', async (_, ...steps) => {
  const { git, commit, lossOf } = checkout()
  git('switch', '--create', 'topic')
  commit('list.txt', 'a\nb\nc\nd\nE\n')
  commit('new.txt')
  git('switch', 'main')
  commit('list.txt', 'first\na\nb\nc\nd\ne\n')
  expect(await lossOf('git branch -D topic')).toContain('2 commits')
  for (const step of steps) git(...step)
  commit('new.txt', 'later\n')
  expect(await lossOf('git branch -D topic')).toBeUndefined()

  git('switch', 'topic')
  commit('more.txt')
  git('switch', 'main')
  expect(await lossOf('git branch -D topic')).toContain('more.txt')
})

test('the output of a package named like data is output', async () => {
  const { write, commit, lossOf } = checkout()
  commit('packages/db/.gitignore', 'bin\nes\n')
  chmodSync(write('packages/db/bin/migrate'), 0o755)
  for (const name of ['client.js', 'schema.json']) write(`packages/db/es/${name}`)
  expect(await lossOf('git clean -fdX')).toBeUndefined()
})

test('a stash may go while the work tree holds all of it', async () => {
  const { box, git, write, lossOf } = checkout()
  write('list.txt', 'edited\n')
  write('new.txt')
  git('stash', '--include-untracked')
  git('stash', 'apply')
  expect(await lossOf('git stash drop')).toBeUndefined()
  rmSync(join(box.project, 'new.txt'))
  expect(await lossOf('git stash drop')).toContain('stash@{0}')
})

test('a renamed file may go, until it is edited', async () => {
  const { git, write, lossOf } = checkout()
  git('mv', 'list.txt', 'moved.txt')
  expect(await lossOf('git rm -f moved.txt')).toBeUndefined()
  write('moved.txt', 'edited\n')
  expect(await lossOf('git rm -f moved.txt')).toContain('moved.txt')
  git('add', '.')
  expect(await lossOf('git rm -f moved.txt')).toContain('moved.txt')
})

test('an abort clears a conflict, and not an edit beside it', async () => {
  const { git, write, commit, lossOf } = checkout()
  commit('other.txt')
  git('switch', '--create', 'topic')
  commit('list.txt', 'theirs\n')
  git('switch', 'main')
  commit('list.txt', 'ours\n')
  expect(() => git('merge', 'topic')).toThrow()
  expect(await lossOf('git reset --hard')).toContain('list.txt')
  expect(await lossOf('git merge --abort; git reset --hard')).toBeUndefined()
  write('other.txt', 'edited\n')
  expect(await lossOf('git merge --abort; git reset --hard')).toContain('other.txt')
})

test('git can show a secret file once it has been committed', async () => {
  const { git, commit, lossOf } = checkout()
  commit('.env', 'API_KEY=made-up\n')
  git('rm', '.env')
  git('commit', '--message=Remove')
  expect(await lossOf('git log -p -- .env')).toContain('.env')
})
