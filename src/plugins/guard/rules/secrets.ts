import { isAbsolute, relative } from 'node:path'
import type { Command } from '../../../core/command.ts'
import { listing } from '../../../core/text.ts'
import { inlineScript } from '../../../shell/languages.ts'
import type { Loss } from '../loss.ts'
import type { GuardContext, Rule } from '../rule.ts'
import { isFolder } from '../state/disk.ts'
import { perCall } from '../state/per-call.ts'
import { describeCommand, isListed, isOption, type Phrases } from './phrases.ts'
import { leadsToSecret } from './secret-files.ts'
import { isSecretName, seeksOnlyPlainSettings, seeksSecrets } from './secret-names.ts'
import { filtersBeforeOutput } from './secret-output.ts'
import { printsFiles, secretFilesShown } from './secret-reads.ts'

/** Calls that print every variable. */
const LISTINGS: Phrases = {
  declare: ['!* !-f|-F'],
  env: ['!* !-i'],
  export: ['!*'],
  printenv: ['!*'],
  set: ['!* !-*'],
  typeset: ['!* !-f|-F'],
}

/** Calls that print a stored credential. */
const TOKENS: Phrases = {
  aws: [
    'configure get *secret*|*token*',
    'configure export-credentials',
    'secretsmanager get-secret-value|batch-get-secret-value',
    'ssm get-parameter* --with-decryption',
    'ecr get-login-password',
    'sts get-session-token|assume-role',
    'iam create-access-key',
  ],
  az: [
    'account get-access-token',
    'keyvault secret show',
    'storage account keys list',
    'acr credential show',
  ],
  'ansible-vault': ['view'],
  bw: ['get password|item'],
  doppler: ['secrets $ !--only-names', 'secrets get', 'secrets download --no-file'],
  dotnet: ['user-secrets list'],
  fly: ['auth token'],
  gcloud: [
    'auth ... print-access-token|print-identity-token',
    'secrets versions access !--out-file',
  ],
  gh: ['auth token', 'auth status --show-token|-t'],
  git: ['credential fill'],
  gpg: ['--export-secret-key* !-o|--output'],
  heroku: ['auth:token', 'config $', 'config:get *SECRET*|*TOKEN|*_KEY|*PASSWORD|DATABASE_URL'],
  kubectl: [
    'get secret|secrets|secret/* -o*|--output* !name|wide|-oname|-owide|--output=name|*.metadata.*',
    'config view --raw',
    'create token',
  ],
  npm: ['config get *_authToken'],
  op: ['read !-o|--out-file', 'item get --reveal'],
  pass: ['show !-c|--clip'],
  pulumi: ['--show-secrets'],
  rails: ['credentials:show'],
  railway: ['variables $ !--set'],
  'secret-tool': ['lookup'],
  security: ['find-generic-password|find-internet-password -w|-g'],
  sops: ['-d|--decrypt !-i|--in-place|--output', 'decrypt !-i|--in-place|--output'],
  terraform: ['output -raw|-json *password*|*secret*|*token*|*_key'],
  vault: ['kv get', 'read secret/*', 'print token'],
}

/** `$NAME` or `${NAME}`, and not its length, a few letters of it, or a word in its place. */
const EXPANSION = /\$(\w+)|\$\{(\w+)(?!\w|:?\+|:\s?-?\d|: -)/g
const WITH_DEFAULT = /\$\{(\w+):?-["']?([^}"']{1,80})/g
const PRINTED_VARIABLE =
  /\b(?:log|print|puts|echo|write)[ (]\s*(?:(?:"[^"\n]{0,80}"|'[^'\n]{0,80}')\s*[,+]\s*)?(?:JSON\.stringify\(|dict\()?(?:process\.env|os\.environ(?:\.get)?|(?:os\.)?getenv|\$?ENV)(?:(?:\.|[[({]['"]?)(\w+)['"]?[\])}]?)?\s*(?:[),;]|$)/gm

export const SECRETS: readonly Rule[] = [
  {
    id: 'secrets.file',
    description: 'Printing a file that holds secrets',
    instead: 'Let the program load the file itself, or list only the names, as `cut -d= -f1` does.',
    examples: {
      stop: `
        tail -n 3 .env
        cat .e*
        cat .env | while read -r line; do echo "$line"; done
        echo "$(< .env)"
        while read -r line; do echo "$line"; done < .env
        cat .env | sort | tee copy
        echo "$(cat .env)"
        cut -d= -f2 .env
        diff .env .env.example
        grep -v '^#' .env
        grep -rn STRIPE .
        grep -rn STRIPE . --include='.en[uv]'
        rg -uu STRIPE
        find . -name '.env*' | xargs cat
        cat ~/.npmrc
        cat tls/private.pem
        jq . infra/terraform.tfstate
        git show HEAD~3:.env
        python3 -c "print(open('.env').read())"
        node -p "fs.readFileSync('.env', 'utf8')"
        docker exec api cat /app/.env`,
      pass: `
        cat .env.production
        cat .npmrc tls/chain.pem
        cut -d= -f1 .env
        while IFS== read -r name value; do echo "$name"; done < .env
        cat .env | sed 's/=.*/=***/'
        awk -F= '{print $1}' .env
        grep -o '^[A-Z_]*=' .env
        grep '^PORT=' .env
        cat .env | wc -l
        cat .env > backup
        export $(grep -v '^#' .env | xargs)
        sed -i 's/3000/4000/' .env
        diff <(cut -d= -f1 .env) <(cut -d= -f1 .env.example)
        grep -rn TODO .
        grep -rn 'listen(' .
        grep -rn STRIPE . --include='*.ts'
        grep -rn STRIPE . --exclude='.en?*'
        grep -rl STRIPE .
        rg STRIPE
        git diff .env
        find . -name '*.ts' -exec cat {} +
        git show HEAD:.env.example`,
    },
    programs: 'all',
    command: async (command, context) =>
      exposure(await secretFilesShown(command, context), context),
    watches: (command) => command.output !== 'file' && printsFiles(command),
    tool(context) {
      const { kind, paths } = context.tool
      if (kind !== 'read' && kind !== 'search') return undefined
      return exposure(
        paths.filter((path) => leadsToSecret(path, context) && !isFolder(path)),
        context,
      )
    },
  },
  {
    id: 'secrets.variable',
    description: 'Printing a secret variable, or the whole environment',
    instead: 'Test it without printing it, as in `[ -n "$NAME" ] && echo set`.',
    examples: {
      stop: `
        printenv
        env | sort
        docker compose exec agent printenv | grep -i grafana
        export -p
        echo "key: \${STRIPE_SECRET_KEY:-none}"
        node -e 'console.log(process.env.GITHUB_TOKEN)'
        python -c 'import os; print(os.environ)'`,
      pass: `
        env | grep NODE
        env | rg '^(SSH_AUTH_SOCK|GIT_SSH)='
        docker exec web env | grep NODE_ENV
        env | cut -d= -f1
        set -euo pipefail
        export PORT=1
        declare -A counts
        echo '$GITHUB_TOKEN'
        echo "\${GITHUB_TOKEN:+set}" "$SSH_AUTH_SOCK" "$PWD"
        echo "$GITHUB_TOKEN" | docker login --password-stdin
        echo "$(curl -H "Authorization: $API_TOKEN" localhost)"
        node -e 'console.log(!!process.env.GITHUB_TOKEN)'`,
    },
    programs: 'all',
    command: lossOfVariable,
  },
  {
    id: 'secrets.token',
    description: 'Printing a stored credential',
    instead: 'Pipe it into the program that needs it, or capture it with `$(...)`.',
    examples: {
      stop: `
        gh auth token
        kubectl get secret db -o yaml
        kubectl get secret db -o jsonpath='{.data.password}' | base64 -d`,
      pass: `
        TOKEN=$(gh auth token) npm run release
        kubectl get secrets`,
    },
    programs: 'all',
    command: (command, context) =>
      isListed(TOKENS, command) && filtersBeforeOutput(command, context)
        ? `${describeCommand(command)} would print a credential into the conversation`
        : undefined,
  },
]

function exposure(paths: readonly string[], { cwd }: GuardContext): Loss {
  if (paths.length === 0) return undefined
  const names = paths.map((path) => (isAbsolute(path) ? relative(cwd, path) : path))
  return `the secrets in ${listing(names)} would be printed into the conversation`
}

function lossOfVariable(command: Command, context: GuardContext): Loss {
  const names = [...variablesPrinted(command), ...variablesWithDefault(command, context)]
  const secret = names.find(isSecretName)
  if (!secret && !names.includes('*')) return undefined
  const searches = filtersBeforeOutput(command, context)
  if (!searches) return undefined
  if (secret) return `the value of ${secret} would be printed into the conversation`
  const isHarmless = (pattern: string): boolean =>
    command.isRemote ? seeksOnlyPlainSettings(pattern) : !seeksSecrets(pattern)
  const isNarrowed = searches.some(({ patterns, isWide }) => !isWide && patterns.every(isHarmless))
  return isNarrowed
    ? undefined
    : 'any keys and tokens in the environment would be printed into the conversation'
}

/** The names of the variables that it prints, or `*` for all. */
function variablesPrinted(command: Command): string[] {
  const { program, args, unknown, input = '' } = command
  if (isListed(LISTINGS, command)) return ['*']
  if (program === 'printenv' || (program === 'declare' && args[0] === '-p')) {
    return args.filter((arg) => !isOption(arg))
  }
  if (program === 'echo' || (program === 'printf' && args[0] !== '-v')) {
    const expansions = unknown.flatMap((at) => [
      ...withoutSubstitutions(args[at] ?? '').matchAll(EXPANSION),
    ])
    return expansions.map(([, bare, braced]) => bare ?? braced ?? '')
  }
  if (program === 'cat') return input.match(/^\$\{?(\w+)\}?\n?$/)?.slice(1) ?? []
  const script = inlineScript(command)
  if (!script) return []
  const printing = args.includes('-p') ? `print ${script}` : script
  return [...printing.matchAll(PRINTED_VARIABLE)].map(([, name]) => name ?? '*')
}

const secretDefaultsIn = perCall(({ tool }) =>
  [...(tool.command ?? '').matchAll(WITH_DEFAULT)].filter(([, name = '']) => isSecretName(name)),
)

/** In `args`, `${NAME:-unset}` has become its default, so only the line still has the name. */
function variablesWithDefault({ program, args }: Command, context: GuardContext): string[] {
  if (program !== 'echo' && program !== 'printf') return []
  return secretDefaultsIn(context)
    .filter(([written, , fallback = '']) =>
      args.some((arg) => arg.includes(fallback) && !arg.includes(written)),
    )
    .map(([, name = '']) => name)
}

/** What runs inside `$(...)` is judged as a command of its own. */
function withoutSubstitutions(word: string): string {
  const start = word.indexOf('$(')
  return start < 0
    ? word
    : word.slice(0, start) + word.slice(Math.max(start, word.lastIndexOf(')')))
}
