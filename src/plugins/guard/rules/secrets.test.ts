import { expect, it } from 'vitest'
import { contextOf, lossBy } from '../../../../test/support/guard-context.ts'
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

it.each([
  String.raw`grep '^[A-Z_]\+=' .env`,
  String.raw`grep '^\(PORT\|STR.*\)=' .env`,
  String.raw`grep '.\{20\}' .env`,
  String.raw`grep '\<STR' .env`,
  String.raw`grep -oP '=\K.*' .env`,
  "grep -E '^[[:alnum:]_]+=' .env",
  "grep -v 'x|STR' .env",
  'grep -2 PORT .env',
  'grep --after-context 2 PORT .env',
  'grep -f patterns .env',
  'grep -vf patterns .env',
  "grep -o '^[^#]*' .env",
  "rg -S 'str.*=' .env",
  "rg '(?i)str.*=' .env",
  'rg --passthru nothing .env',
  'ag str .env',
  "sed 's/^PORT=.*/PORT=4000/' .env",
  "cut -d'#' -f1 .env",
  "awk -F'#' '{print $1}' .env",
  'grep "$NAME" .env',
  'grep -e PORT -e "^$(cat name)=" .env',
  'cat .env | rg "$NAME"',
  'while read -r name; do grep "^$name=" .env; done < names',
  'git grep --no-index STRIPE',
  'git grep --untracked --no-exclude-standard -e STRIPE -- .',
  'git grep STRIPE -- .env',
])('stops %s, which prints a secret line', async (line) => {
  expect(await lossBy(SECRETS, contextOf(line, home()))).toContain('.env')
})

it.each([
  String.raw`grep '^\(PORT\|HOST\)=' .env`,
  String.raw`grep -o '^[A-Z_]\+' .env`,
  "grep -o '^[^#][^=]*' .env",
  "grep '^PORT=[[:digit:]]*' .env",
  "grep -rn 'count++' .",
  "grep -rn 'x|STR' .",
  'rg -S Str .env',
  "grep STRIPE .env | sed 's/KEY=.*/KEY=hidden/'",
  String.raw`sed -E 's/^([A-Z_]+)=.*/\1=hidden/' .env`,
  'grep -2 nothing .env',
  'NAME=PORT; grep "^$NAME=" .env',
  'grep -q "^$NAME=" .env',
  'grep "$NAME" .env | cut -d= -f1',
  'grep -rn "$NAME" .',
  'git grep -rn STRIPE',
  'git grep .env',
  "git grep STRIPE -- ':!.env'",
  'git grep --no-index TODO',
  'git grep --no-index --exclude-standard STRIPE',
  'git grep --no-index --name-only STRIPE',
  "git grep --no-index STRIPE -- '*.ts'",
])('passes %s, which prints none', async (line) => {
  expect(await lossBy(SECRETS, contextOf(line, home()))).toBeUndefined()
})
