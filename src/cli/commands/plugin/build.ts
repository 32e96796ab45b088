import { UserError } from '../../../core/errors.ts'
import { HOSTS } from '../../../hosts/index.ts'
import { type BuildOptions, buildPlugin } from '../../../plugin-build/index.ts'
import { buildSelf } from '../../../plugin-build/self.ts'
import { paint, pretty, print } from '../../../terminal/output.ts'

export async function build(
  file: string | undefined,
  options: BuildOptions & { self?: boolean },
): Promise<void> {
  if (Boolean(file) === Boolean(options.self)) {
    throw new UserError("Name the plugin's source file, or give --self in its place.")
  }
  const { name, version, limits } = file ? await buildPlugin(file, options) : buildSelf(options)
  print(`Built ${name} ${version} in ${pretty(options.out)}.`, '')
  const unlimited: string[] = []
  for (const [title, lines] of limits) {
    if (lines.length === 0) unlimited.push(title)
    else print(paint('bold', title), ...lines.map((line) => `  ${line}`), '')
  }
  if (unlimited.length > 0) {
    print(`${file ? 'No limits' : 'Packaged'} for: ${unlimited.join(', ')}.`)
  }
  const others = HOSTS.map(({ title }) => title).filter((title) => !limits.has(title))
  if (others.length > 0) print(`Not packaged for: ${others.join(', ')}.`)
  print('Publish the folder as a git repository. Its INSTALL.md has the commands for each agent.')
}
