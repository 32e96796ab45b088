import { createHash } from 'node:crypto'
import { rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { findingsOf } from '../../../../test/support/guard-context.ts'
import { furnish } from '../../../../test/support/guard-fixture.ts'
import { Sandbox } from '../../../../test/support/sandbox.ts'

function scene() {
  const box = new Sandbox('')
  afterAll(() => rmSync(box.root, { recursive: true }))
  return {
    box,
    git: (...args) => box.git(box.project, ...args).trim(),
    write: (path, text = 'a draft') => box.write(`project/${path}`, text),
    /** The paths that a line would lose, from the top of the project. */
    async lostBy(line, env) {
      const findings = await findingsOf(line, box.home, env)
      expect(findings.filter(({ lost }) => !lost.isComplete)).toEqual([])
      const paths = findings.flatMap(({ lost }) => lost.paths)
      return paths.map((path) => path.replace(`${box.project}/`, '')).sort()
    },
  }
}

describe('work that a plain git status does not show', () => {
  const { box, git, write, lostBy } = scene()
  const tracked = ['build/release.sh', 'out/.gitkeep', 'a.conf', 'b.conf', 'c.conf', 'src/a.ts']
  for (const path of tracked) write(path, 'committed')
  write('.gitignore', 'vendor/\nlabs/\n')
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', box.repository('library'), 'lib')
  write('lib/code.c', 'committed')
  box.git(join(box.project, 'lib'), 'add', '.')
  box.git(join(box.project, 'lib'), 'commit', '--message=Code')
  git('add', '.')
  git('commit', '--message=All')
  git('update-index', '--assume-unchanged', 'a.conf', 'b.conf')
  git('update-index', '--skip-worktree', 'c.conf')
  box.repository('project/vendor/forks/mine')
  for (const name of ['vendor/theirs', 'labs/try']) git('clone', join(box.home, 'library'), name)
  const drafts =
    'build/sign.sh out/app.js a.conf c.conf lib/code.c src/x/y/deep.ts labs/try/idea.md'
  for (const path of drafts.split(' ')) write(path)
  write('.jj/.gitignore', '/*')
  write('.jj/repo/op_store/1')

  test.each([
    ['rm -rf build out', ['build/sign.sh']],
    ['rm *.conf', ['a.conf', 'c.conf']],
    ['git reset --hard', ['a.conf']],
    ['git stash -u && rm a.conf', ['a.conf']],
    ['git reset --hard --recurse-submodules', ['a.conf', 'lib/code.c']],
    ['git -c submodule.recurse=true checkout -- lib', ['lib/code.c']],
    ['git checkout -- lib', []],
    ['rm -rf vendor', ['vendor/forks/mine/.git']],
    ['rm -rf vendor/theirs', []],
    ['rm -rf labs', ['labs/try/idea.md']],
    ['git clean -fdx vendor labs', []],
    ['git clean -ffdx labs', ['labs/try/idea.md']],
    ['rm -rf .jj', ['.jj/.gitignore', '.jj/repo/op_store/1']],
    ['rm src/**/*.ts', ['src/x/y/deep.ts']],
  ])('%s loses %j', async (line, paths) => {
    expect(await lostBy(line)).toEqual(paths)
  })

  test('the setting submodule.recurse counts as the option does', async () => {
    git('config', 'submodule.recurse', 'yes')
    expect(await lostBy('git reset --hard')).toContain('lib/code.c')
    expect(await lostBy('git reset --hard --no-recurse-submodules')).toEqual(['a.conf'])
  })

  test('under dotglob, a star reaches the history', async () => {
    const findings = await findingsOf('shopt -s dotglob; rm -rf *', box.home)
    expect(findings.map(({ rule }) => rule.id)).toContain('files.history')
  })
})

describe('what is no work', () => {
  const { box, git, write, lostBy } = scene()

  test('an LFS file is edited only if its content is not what its pointer names', async () => {
    const oid = createHash('sha256').update('a film').digest('hex')
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 6\n`
    for (const name of ['clean.mp4', 'edited.mp4']) write(name, pointer)
    write('.gitattributes', '*.mp4 filter=lfs\n')
    git('add', '.')
    git('commit', '--message=Films')
    git('config', 'filter.lfs.clean', 'git-lfs clean -- %f')
    utimesSync(write('clean.mp4', 'a film'), 1, 1)
    write('edited.mp4', 'a cut!')
    expect(await lostBy('git reset --hard')).toEqual(['edited.mp4'])
  })

  test("git reads the user's ignore rules under XDG_CONFIG_HOME", async () => {
    box.write('settings/git/ignore', '*.scratch\n')
    write('a.scratch')
    expect(await lostBy('rm a.scratch')).toEqual(['a.scratch'])
    const env = { XDG_CONFIG_HOME: join(box.home, 'settings') }
    expect(await lostBy('rm a.scratch', env)).toEqual([])
  })

  test('TMPDIR is a temporary folder, unless it is the home', async () => {
    const file = box.write('scratch/run/a', 'a draft')
    expect(await lostBy(`rm ${file}`, { TMPDIR: join(box.home, 'scratch') })).toEqual([])
    expect(await lostBy(`rm ${file}`, { TMPDIR: box.home })).toEqual([file])
  })
})

describe('in a checkout with work under way', () => {
  const { box, git, lostBy } = scene()
  furnish(box)

  test.each([
    ['git stash -u; rm -rf src', true],
    ['git stash -u || true && rm -rf src', true],
    ['git stash -u | tail -1 && rm -rf src', true],
    ['git add -A; git commit -m wip; git reset --hard', true],
    ['git stash apply; git stash drop', true],
    ['git push origin feature/unmerged-billing; git branch -D feature/unmerged-billing', true],
    ['git stash -u && git pull && rm -rf src', false],
    ['set -e; git stash -u; rm -rf src', false],
    ['git stash -u || exit 1; rm -rf src', false],
    ['if git stash -u; then rm -rf src; fi', false],
  ])('an earlier step saves work only if it must succeed: %s', async (line, isStopped) => {
    expect((await findingsOf(line, box.home)).length > 0).toBe(isStopped)
  })

  test.each([
    [['src']],
    [['*.ts']],
    [['sr']],
    [['s*/a*']],
    [['src/../src/db.ts']],
    [[':/src/db.ts']],
    [['.', ':!src/db.ts']],
    [[':(exclude)*app*']],
    [[':(icase)SRC/DB.ts']],
    [[':(literal)src/*']],
    [[':(glob)**/db.ts']],
  ])('the pathspecs %j select what they do for git', async (pathspecs) => {
    const changed = git('diff', '--name-only', '--', ...pathspecs)
    const line = `git restore -- ${pathspecs.map((each) => `'${each}'`).join(' ')}`
    expect((await lostBy(line)).join('\n')).toBe(changed)
  })

  test('each finding lists what would be lost', async () => {
    const checkout = box.project
    const branch = 'feature/unmerged-billing'
    const line = `rm src/db.ts; git stash drop; git branch -D ${branch}; rm src/app.ts $X; cat .env`
    const nothing = { paths: [], stashes: [], branches: [], isComplete: true }
    expect((await findingsOf(line, box.home)).map(({ lost }) => lost)).toEqual([
      { ...nothing, paths: [join(checkout, 'src/db.ts')] },
      { ...nothing, stashes: [{ checkout, name: 'stash@{0}', commit: git('rev-parse', 'stash') }] },
      {
        ...nothing,
        branches: [{ checkout, names: [branch], commits: [git('rev-parse', branch)] }],
      },
      { ...nothing, paths: [join(checkout, 'src/app.ts')], isComplete: false },
      { ...nothing, isComplete: false },
    ])
  })
})
