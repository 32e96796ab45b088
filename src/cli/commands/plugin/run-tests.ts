import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { UserError } from '../../../core/errors.ts'
import { didYouMean } from '../../../core/suggest.ts'
import { bundleAll } from '../../../runtime/hook-files/bundle.ts'
import { entriesIn, tryStat } from '../../../system/files.ts'
import { currentHome } from '../../../system/home.ts'
import { pretty } from '../../../terminal/output.ts'
import { hasTypes, writeTypes } from './types.ts'

const TEST_SUFFIX = /\.(?:test|spec)\.m?[jt]s$/

/** Bundles the tests as hooks are bundled, and hands them to Node's test runner. */
export async function runTests(targets: readonly string[]): Promise<void> {
  const home = currentHome()
  const { hooks } = home
  // Belay may have moved since the paths were written.
  if (hasTypes(home)) writeTypes(home)
  const tests =
    targets.length > 0 ? targets.flatMap((each) => testsOf(each, hooks)) : testsIn(hooks)
  if (tests.length === 0) {
    throw new UserError('No *.test.ts was found. `belay plugin new NAME` writes a hook with one.')
  }
  const bundles = await bundleAll(tests, [], { hasSourceMap: true })
  const problem = bundles.find((bundle) => bundle.problem)?.problem
  if (problem) throw new UserError(problem)

  const folder = mkdtempSync(join(tmpdir(), 'belay-test-'))
  try {
    const files = bundles.map(({ code = '' }, index) => {
      const file = join(folder, `${index}-${basename(tests[index] ?? '')}.mjs`)
      writeFileSync(file, code)
      return file
    })
    const args = ['--enable-source-maps', '--test', '--test-reporter=spec', ...files]
    process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** The target is the name of one of the user's hook files, or the path of a test or a folder. */
function testsOf(target: string, hooks: string): string[] {
  const own = testsIn(hooks)
  const nameOf = (test: string): string => basename(test).replace(TEST_SUFFIX, '')
  const named = own.filter((test) => nameOf(test) === target)
  if (named.length > 0) return named
  if (TEST_SUFFIX.test(target) && existsSync(target)) return [resolve(target)]
  if (tryStat(target)?.isDirectory()) return testsIn(resolve(target))
  const suggestion = didYouMean(target, own.map(nameOf))
  throw new UserError(
    `${target} has no test in ${pretty(hooks)}, and is no *.test.ts or folder.${suggestion}`,
  )
}

function testsIn(folder: string): string[] {
  const names = entriesIn(folder).map(({ name }) => name)
  return names.filter((name) => TEST_SUFFIX.test(name)).map((name) => join(folder, name))
}
