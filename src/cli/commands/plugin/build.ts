import { HOSTS } from '../../../hosts/index.ts'
import { type BuildOptions, buildPlugin } from '../../../plugin-build/index.ts'
import { paint, pretty, print } from '../../../terminal/output.ts'

export async function build(file: string, options: BuildOptions): Promise<void> {
  const { name, version, limits } = await buildPlugin(file, options)
  print(`Built ${name} ${version} in ${pretty(options.out)}.`, '')
  for (const [title, lines] of limits) {
    const listed = lines.length > 0 ? lines : ['no limits for this plugin']
    print(paint('bold', title), ...listed.map((line) => `  ${line}`))
  }
  const others = HOSTS.map(({ title }) => title).filter((title) => !limits.has(title))
  print('', `Not packaged for: ${others.join(', ')}.`)
  print('Publish the folder as a git repository. Its INSTALL.md has the commands for each agent.')
}
