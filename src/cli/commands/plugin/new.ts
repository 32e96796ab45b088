import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORE_TABLES } from '../../../config/index.ts'
import { ALL } from '../../../config/switches.ts'
import { UserError } from '../../../core/errors.ts'
import { BUILTINS } from '../../../plugins/index.ts'
import { loadUserPlugins } from '../../../runtime/runtime.ts'
import { makePrivateDirectory } from '../../../system/files.ts'
import { currentHome } from '../../../system/home.ts'
import { columns, pretty, print } from '../../../terminal/output.ts'
import { hookSource, testSource } from './templates.ts'
import { writeTypes } from './types.ts'

const NAME = /^[a-z\d][\w-]{0,63}$/i

export async function createPlugin(name: string): Promise<void> {
  if (!NAME.test(name)) {
    throw new UserError(
      "A plugin's name is up to 64 letters, digits and dashes, such as house-rules.",
    )
  }
  const home = currentHome()
  const hook = join(home.hooks, `${name}.ts`)
  const test = join(home.hooks, `${name}.test.ts`)
  const existing = [hook, test].find((path) => existsSync(path))
  if (existing) throw new UserError(`${pretty(existing)} exists already. Choose another name.`)
  const { plugins } = await loadUserPlugins(home)
  const taken = [...BUILTINS, ...plugins.map(({ manifest }) => manifest)].map((each) => each.name)
  if (['belay', ALL, ...Object.keys(CORE_TABLES), ...taken].includes(name)) {
    throw new UserError(`The name ${name} is taken. Choose another.`)
  }

  makePrivateDirectory(home.hooks)
  writeFileSync(hook, hookSource(name), { flag: 'wx' })
  writeFileSync(test, testSource(name), { flag: 'wx' })
  const advice = writeTypes(home)
  const next = [
    [`belay plugin test ${name}`, 'runs its test'],
    ["belay fire pre-tool --command 'example-deploy --prod'", 'tries it with your other plugins'],
  ]
  print(
    `Wrote ${pretty(hook)} and its test. It runs from the next event on.`,
    ...columns(next, '  '),
    ...(advice ? [advice] : []),
  )
}
