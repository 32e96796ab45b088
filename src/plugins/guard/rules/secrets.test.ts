import { expect, it } from 'vitest'
import { contextOf, lines, lossBy } from '../../../../test/support/guard-context.ts'
import { scratch } from '../../../../test/support/scratch.ts'
import { SECRETS } from './secrets.ts'

const home = () =>
  scratch({
    '.npmrc': '//example.com/:_authToken=made-up',
    'project/.env': 'PORT=3000\r\nSTRIPE_SECRET_KEY=made-up\r\n',
    'project/.env.example': 'STRIPE_SECRET_KEY=',
    'project/.npmrc': '//example.com/:_authToken=${NPM_TOKEN}',
    'project/infra/terraform.tfstate': '{}',
    'project/src/app.ts': '// TODO: STRIPE',
    'project/tls/chain.pem': '-----BEGIN CERTIFICATE-----',
    'project/tls/private.pem': 'PRIVATE KEY',
  })

it.each(lines`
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
  docker exec api cat /app/.env
  printenv
  env | sort
  export -p
  echo "key: \${STRIPE_SECRET_KEY:-none}"
  node -e 'console.log(process.env.GITHUB_TOKEN)'
  python -c 'import os; print(os.environ)'
  gh auth token
  kubectl get secret db -o yaml
  kubectl get secret db -o jsonpath='{.data.password}' | base64 -d
`)('stops %s', async (line) => {
  expect(await lossBy(SECRETS, contextOf(line, home()))).toBeDefined()
})

it.each(lines`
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
  find . -name '*.ts' -exec cat {} +
  git show HEAD:.env.example
  env | grep NODE
  env | cut -d= -f1
  set -euo pipefail
  export PORT=1
  declare -A counts
  echo '$GITHUB_TOKEN'
  echo "\${GITHUB_TOKEN:+set}" "$SSH_AUTH_SOCK" "$PWD"
  echo "$GITHUB_TOKEN" | docker login --password-stdin
  echo "$(curl -H "Authorization: $API_TOKEN" localhost)"
  node -e 'console.log(!!process.env.GITHUB_TOKEN)'
  TOKEN=$(gh auth token) npm run release
  kubectl get secrets
`)('passes %s', async (line) => {
  expect(await lossBy(SECRETS, contextOf(line, home()))).toBeUndefined()
})

it('stops a read tool at a secret file, and not at an example', async () => {
  const top = home()
  const read = (name: string) =>
    lossBy(SECRETS, contextOf({ kind: 'read', paths: [`${top}/project/${name}`] }, top))
  expect(await read('.env')).toContain('.env')
  expect(await read('.env.example')).toBeUndefined()
})

it.each(['app.ts', '*.ts', 'src/', 'src/**/*.ts', '~/project/src'])(
  'takes %s from the settings',
  async (pattern) => {
    const context = contextOf('cat src/app.ts', home())
    context.settings.secret_files.push(pattern)
    expect(await lossBy(SECRETS, context)).toContain('src/app.ts')
  },
)

it('takes brackets and question marks in the settings literally', async () => {
  const top = scratch({ 'project/[id]/keys': 'made-up', 'project/i/keys': 'made-up' })
  const lossOf = (line: string) => {
    const context = contextOf(line, top)
    context.settings.secret_files.push('[id]/*', 'key?')
    return lossBy(SECRETS, context)
  }
  expect(await lossOf("cat '[id]/keys'")).toContain('[id]/keys')
  expect(await lossOf('cat i/keys')).toBeUndefined()
})
