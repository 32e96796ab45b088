import type { Command, Tool } from 'belay-hooks'
import type { Settings } from './settings.ts'

/** A kind of step that is hard to take back, and the words that a lesson about it would use. */
export interface Action {
  name: string
  about: RegExp
  commands?: readonly string[]
  paths?: RegExp
}

/** A pattern is a program and words that must follow in order; `a|b` is either. */
const ACTIONS: readonly Action[] = [
  {
    name: 'push',
    about: /\bpush/i,
    commands: ['git push', 'jj git push', 'gh pr merge', 'glab mr merge'],
  },
  {
    name: 'tag',
    about: /\b(tag(s|ged|ging)?\b|releas)/i,
    commands: ['git tag', 'git push --tags', 'npm|pnpm|yarn version'],
  },
  {
    name: 'publish',
    about: /\b(publish|releas)/i,
    commands: [
      'npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|cargo|poetry|uv|hatch|flit|pdm|dart|flutter|vsce|gradle|gradlew|sbt publish',
      'npm|pnpm|yarn|bun|make|just|task|rake release',
      'docker|podman|gem|helm|nuget|pod push',
      'twine upload',
      'dotnet nuget push',
      'mix hex.publish',
      'gh|glab release create',
      'goreleaser release',
      'semantic-release',
    ],
  },
  {
    name: 'deploy',
    about: /\b(deploy|ship(s|ping)?\b|roll(ing)? ?out|releas|production|prod\b)/i,
    commands: [
      'deploy',
      'npm|pnpm|yarn|bun|make|just|task|rake|mvn|mvnw|cap|kamal|fly|flyctl|vercel|netlify|wrangler|firebase|serverless|sls|sam|cdk|sst|eb|gcloud|az|aws|supabase deploy',
      'vercel --prod',
      'terraform|tofu|terragrunt|kubectl|helmfile apply',
      'kubectl rollout restart|undo',
      'helm install|upgrade',
      'pulumi|railway up',
      'ansible-playbook',
    ],
  },
  {
    name: 'migration',
    about: /\b(migrat|schema)/i,
    commands: [
      'npm|pnpm|yarn|bun|make|just|python|python3|manage.py|php|knex|flyway|sqlx|drizzle-kit migrate',
      'prisma migrate dev|deploy',
      'prisma|supabase db push',
      'rails|rake|sequelize db:migrate',
      'alembic upgrade|downgrade',
      'diesel migration run',
      'dotnet ef database update',
      'mix ecto.migrate',
    ],
    paths: /\.sql$|[\\/](migrations?|migrate|alembic[\\/]versions)[\\/]/i,
  },
  {
    name: '.env edit',
    about: /\benv\b|\benvironment variable|\bdotenv|\bsecret|\bcredential/i,
    paths: /(^|[\\/])\.env(\.(?!example$|sample$|template$)[\w.-]+)?$/,
  },
]

const MOVE_TO_DONE: Action = {
  name: 'move to done',
  about: /\b(done|clos(e|es|ed|ing)|resolv\w+|issues?|tickets?|linear|jira)\b/i,
  commands: ['gh|glab issue close', 'jira issue move done|closed|resolved'],
}
const TRACKER_TOOL = /issue|ticket|task|story|work_?item/i
const DONE =
  /"(state|status|transition|resolution|column)\w*":(\{"name":)?"(done|completed?|closed|resolved)"/i
const ONLY_LOOKING = ['--help', '-h', '--dry-run', '--version']

export function actionsOf(tool: Tool, settings: Settings): Action[] {
  const own = settings.commands.map((pattern) => ({
    name: pattern,
    about: wordsIn(pattern),
    commands: [pattern],
  }))
  const known = [...ACTIONS, MOVE_TO_DONE].filter(({ name }) => !settings.skip.includes(name))
  const commands = tool.commands.filter(isDoing)
  const written = writtenBy(tool)
  const actions = [...known, ...own].filter(
    (action: Action) =>
      action.commands?.some((pattern) => commands.some((command) => isCommand(command, pattern))) ||
      written.some((path) => action.paths?.test(path)) ||
      (action === MOVE_TO_DONE && isMoveToDone(tool)),
  )
  const fragments = settings.paths.filter((fragment) =>
    written.some((path) => path.includes(fragment)),
  )
  return [
    ...actions,
    ...fragments.map((fragment) => ({ name: `${fragment} edit`, about: wordsIn(fragment) })),
  ]
}

/** Whether a lesson's own trigger names this call: a command, an action, a file or an MCP tool. */
export function isTriggered(when: string, tool: Tool, actions: readonly Action[]): boolean {
  const trigger = when.trim().toLowerCase()
  const path = new RegExp(`(^|/)${escaped(trigger).replaceAll('\\*', '.*')}($|[/.])`, 'i')
  return (
    actions.some(({ name }) => name === trigger || `${name}s` === trigger) ||
    tool.commands.some((command) => isDoing(command) && isCommand(command, trigger)) ||
    writtenBy(tool).some((each) => path.test(each)) ||
    [tool.mcp?.tool, `${tool.mcp?.server}/${tool.mcp?.tool}`].some(
      (name) => name?.toLowerCase() === trigger,
    )
  )
}

export function writtenBy({ kind, paths, commands }: Tool): string[] {
  return ['edit', 'delete', 'move'].includes(kind)
    ? paths
    : commands.flatMap(({ writes }) => writes)
}

function isDoing({ program, args }: Command): boolean {
  if (args.some((arg) => ONLY_LOOKING.includes(arg))) return false
  const isTag = program === 'git' && args[0] === 'tag'
  return !(
    isTag &&
    (args.length === 1 ||
      args.some((arg) => /^(-l|-n\d*|--list|--contains|--sort.*|--points-at)$/.test(arg)))
  )
}

const parsedPatterns = new Map<string, string[][]>()

function isCommand({ program, args }: Command, pattern: string): boolean {
  const parsed = parsedPatterns.get(pattern) ?? pattern.split(/\s+/).map((word) => word.split('|'))
  parsedPatterns.set(pattern, parsed)
  const [programs = [], ...words] = parsed
  const isScript = /^(ba|z)?sh$/.test(program) && programs.includes(bare(args[0] ?? ''))
  if (!isScript && !programs.some((each) => bare(each) === bare(program))) return false
  // Git's second word is the command, and `git stash push` is no push.
  if (program === 'git' && words[0] && !words[0].includes(args[0] ?? '')) return false
  let found = 0
  for (const arg of args) {
    const word = arg.toLowerCase()
    if (words[found]?.some((each) => word === each || word.startsWith(`${each}:`))) found++
  }
  return found === words.length
}

/** A program or script without its folder and extension. */
function bare(name: string): string {
  return name
    .slice(name.lastIndexOf('/') + 1)
    .replace(/\.(sh|py|rb|[mc]?[jt]s)$/, '')
    .toLowerCase()
}

function isMoveToDone({ mcp, input }: Tool): boolean {
  if (!mcp || !TRACKER_TOOL.test(mcp.tool) || /list|search|get|find/i.test(mcp.tool)) return false
  return /close|complete|resolve/i.test(mcp.tool) || DONE.test(JSON.stringify(input ?? ''))
}

function wordsIn(text: string): RegExp {
  const words = text.match(/[\p{L}\p{N}]{3,}/gu) ?? [escaped(text)]
  return new RegExp(`\\b(${words.join('|')})`, 'i')
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}
