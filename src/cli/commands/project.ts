import { command } from '../../terminal/command.ts'
import { limitOption } from '../../terminal/limit.ts'

const actions = () => import('./project-actions.ts')

const list = command('list', 'List the projects, with their folders and remotes', 'project list')
  .addOption(limitOption(1000))
  .option('--json', 'print one JSON array')
  .action(async (options) => (await actions()).list(options))

const link = command(
  'link [other]',
  "Join this folder's project with another, named by folder, remote or handle",
  'project link ../shop',
  'project link --split',
)
  .option('--split', 'make this checkout a project of its own')
  .action(async (other, options) => (await actions()).link(other, options))

export const project = command(
  'project',
  'See which folders are one project, and correct it',
  'project list',
)
for (const each of [list, link]) project.addCommand(each)
