import { rmSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { pretendToBe } from '../../../test/support/foreign-disk.ts'
import { furnish } from '../../../test/support/guard-fixture.ts'
import { Sandbox } from '../../../test/support/sandbox.ts'

const COMPOSED = 'caf\u00e9'
const DECOMPOSED = 'cafe\u0301'

const box = new Sandbox('', 'Users/me')
furnish(box)
box.write(`project/${COMPOSED}/menu.md`, 'a draft')
box.write('.belay/config.toml', '')
afterAll(() => rmSync(box.root, { recursive: true }))

/** Gives the function that judges a line there. The line is only read, never run. */
function onPlatform(platform, home, project, env = {}) {
  const modules = {}
  beforeAll(async () => {
    pretendToBe(platform, box.root)
    Object.assign(modules, {
      ...(await import('../../shell/index.ts')),
      ...(await import('../../system/home.ts')),
      ...(await import('./judge.ts')),
    })
  }, 60_000)
  return (command) => {
    const commands = modules.analyse(command, { cwd: project, home, tmpdir: env.TMPDIR })
    return modules.judge({
      tool: { kind: 'execute', command, commands, paths: [] },
      commands,
      cwd: project,
      worktree: project,
      userHome: home,
      belay: modules.homeAt(`${home}/.belay`),
      settings: {
        off: [],
        disposable: [],
        protected_branches: [],
        secret_files: ['~/Documents/*.pdf'],
      },
      env,
    })
  }
}

describe('on macOS', () => {
  const env = { TMPDIR: '/var/folders/ab/T/' }
  const judge = onPlatform('darwin', '/Users/me', '/Users/me/project', env)

  test.each([
    ['rm -rf Src', 'src/app.ts'],
    ['RM -rf src', 'src/app.ts'],
    ['rm /users/ME/Project/SRC/App.ts', 'src/app.ts'],
    [`rm -rf ${DECOMPOSED}`, 'menu.md'],
    [`rm ${DECOMPOSED.toUpperCase()}/*.md`, 'menu.md'],
    [`rm -rf ${DECOMPOSED}*`, 'menu.md'],
    ['git checkout -- SRC/db.ts', 'src/db.ts'],
    ['rm -rf .GIT', 'history'],
    ['rm -rf ../PROJECT', 'whole project'],
    ['rm .ENV', '.env'],
    ['cat .ENV', 'secrets'],
    ['cat ~/.SSH/ID_RSA', 'secrets'],
    ['touch ~/.Belay/off', "Belay's own files"],
    ['xcrun --sdk macosx git reset --hard', 'src/app.ts'],
    ['arch -arm64 rm -rf src', 'src/app.ts'],
    ['grm -rf src', 'src/app.ts'],
    ['gsed -n p .env', 'secrets'],
  ])('%s names %s', async (line, named) => {
    expect(await judge(line)).toMatchObject({ words: expect.stringContaining(named) })
  })

  test.each(['rm -rf "${TMPDIR}build"', 'rm -rf DIST Node_Modules', 'rm readme.MD'])(
    '%s passes',
    async (line) => expect(await judge(line)).toBeUndefined(),
  )
})

describe('on Windows', () => {
  const judge = onPlatform('win32', 'C:\\Users\\me', 'C:\\Users\\me\\project')

  test.each([
    ['cd src && git reset --hard', 'src\\app.ts'],
    ['git.exe -C C:/Users/me/project checkout -- src/db.ts', 'src\\db.ts'],
    ['git restore "src\\*.ts"', 'src\\db.ts'],
    ['rm -rf /c/Users/me/project/src', 'src\\app.ts'],
    ["rm -rf 'c:\\users\\ME\\project\\Src'", 'src\\app.ts'],
    ['rm src\\db.ts', 'src\\db.ts'],
    ['rm /c/Users/me/project/src/*.ts', 'src\\untracked.ts'],
    ['find . -path "./src/*" -delete', 'src\\app.ts'],
    ['git clean -f', 'in src\\untracked.ts.'],
    [': > src/app.ts', 'src\\app.ts'],
    ['rm -rf C:\\Users\\me\\Documents', '~\\Documents'],
    ['rm -rf C:/Users/me/PROJECT/', 'whole project'],
    ['rm -rf .git\\refs', 'history'],
    ['cat C:\\Users\\me\\.ssh\\id_rsa', 'secrets'],
    ['cat $env:USERPROFILE\\.aws\\credentials', 'secrets'],
    ['cat /c/Users/me/documents/taxes.pdf', 'secrets'],
    ['rm -rf ~/.belay', "Belay's own files"],
  ])('%s names %s', async (line, named) => {
    expect(await judge(line)).toMatchObject({ words: expect.stringContaining(named) })
  })

  test.each([
    'rm -rf /c/Users/me/project/dist',
    'rm -rf .\\node_modules',
    'rm -f .git\\hooks\\pre-commit.sample',
    'git checkout -- README.md',
    'cat C:\\Users\\me\\.ssh\\id_ed25519.pub',
    'npm test > /dev/null',
  ])('%s passes', async (line) => expect(await judge(line)).toBeUndefined())

  test('what would be lost is listed by its Windows path', async () => {
    const { lost } = await judge('rm /c/users/me/project/src/DB.ts')
    expect(lost.paths).toEqual(['C:\\Users\\me\\project\\src\\db.ts'])
  })
})
