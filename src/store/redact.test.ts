import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { redact } from './redact.ts'

// Every secret is made up, and put together here so that no scanner finds one in the source.
const noise = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length)
const awsId = `AKIA${noise(16).toUpperCase()}`
const header = ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ')
const footer = header.replace('BEGIN', 'END')

const tokens = [
  awsId,
  ...[
    'ghp_',
    'github_pat_',
    'glpat-',
    'npm_',
    'xoxb-1',
    'sk_live_',
    'AIza',
    'sk-',
    'sk-proj-',
    'sk-ant-api03-',
    'hf_',
  ].map((prefix) => prefix + noise(36)),
  `SG.${noise(22)}.${noise(43)}`,
  `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`,
  `${header}\n${noise(64)}\n${noise(10)}==\n${footer}`,
  `${header}\\n${noise(64)}\\n${footer}`,
  `${header}\r\nProc-Type: 4,ENCRYPTED\r\n\r\n${noise(64)}\r\n${noise(20)}`,
]

const passwordPlaces = [
  'DB_PASSWORD=§ npm start',
  'export PGPASSWORD="§"',
  'password: §',
  "const password: string = '§'",
  '{\\"password\\":\\"§\\",\\"user\\":\\"jo\\"}',
  'Server=db;Pwd=§;User Id=jo',
  'postgres://jo:§@db.test:5432/app',
  'redis://:§@cache',
  'tool --password § --verbose',
  'tool --db-password=§',
  'mysql -u root -p§ app',
  'sshpass -p § ssh -p 22 box',
  'curl -s -u jo:§ https://api.test',
  'the password is § for now',
  'The password for the staging database is §.',
  "CREATE USER jo WITH PASSWORD '§';",
]
const keyPlaces = [
  '{"apiKey": "§", "n": 1}',
  'aws_secret_access_key = §',
  'aws configure set aws_secret_access_key §',
  'curl -H "Authorization: Bearer §" https://api.test',
  'Authorization: Basic §',
  'X-Api-Key: §',
  'https://api.test/?access_token=§&page=2',
  'tool --token=§',
  'my API key is §',
]
const ordinary = [
  'token = await getToken()',
  'password: string',
  'function login(password: string, token?: Token): void',
  'secret: Uint8Array',
  'connect(password=password, token=self.token)',
  'const password = req.body.password;',
  'const token = tokens[0]',
  '{ password: hashedPassword, token: null }',
  'password = os.environ["DB_PASSWORD"]',
  'if (password === other) return',
  'DB_PASSWORD=$DB_PASSWORD',
  'API_KEY=\nDEBUG=1',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'apiKey: process.env.API_KEY,',
  'postgres://jo:${PASSWORD}@db/app',
  'http://localhost:3000/@vite/client',
  'Authorization: Bearer $TOKEN',
  'max_tokens: 4096',
  'def read(self, pwd=None):',
  'const token = randomBytes(18).toString()',
  'headers.authorization = "Basic " + encode("a b")',
  'the folder identified by `path`',
  '{ token: "identifier", password: "Password is required" }',
  'input("Password: ") + name',
  'PWD=/home/jo',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  '123e4567-e89b-12d3-a456-426614174000',
  'the password is wrong',
  'the password is wrong!',
  'the password is 12 characters long',
  'the token is expired, use bearer authentication',
  'mkdir -p src && mysql -p app && docker run -u 1000:1000 -p 80:80 web',
  'docker login --password-stdin',
  'the --password flag is unsafe',
  `it starts with ${header} and goes on`,
]

describe('redact', () => {
  test.each(tokens.map((token, index) => [index, token]))('removes token shape %i', (_, token) => {
    expect(redact(`see ${token} (here)`)).toBe('see [redacted] (here)')
  })

  test.each(passwordPlaces)('removes only the password from %s', (place) => {
    for (const password of ['hunter2!', 'p@ss&w0rd', 'Tr0ub4dor']) {
      expect(redact(place.replace('§', password))).toBe(place.replace('§', '[redacted]'))
    }
  })

  test.each(keyPlaces)('removes only the key from %s', (place) => {
    const key = `${noise(20)}/${noise(19)}`
    expect(redact(place.replace('§', key))).toBe(place.replace('§', '[redacted]'))
  })

  test('removes plain words and long values from settings', () => {
    expect(redact(`password: swordfish\nTOKEN=${noise(200).repeat(50)}\n`)).toBe(
      'password: [redacted]\nTOKEN=[redacted]\n',
    )
  })

  test.each(ordinary)('leaves %s alone', (text) => {
    expect(redact(text)).toBe(text)
  })

  test('changes nothing the second time', () => {
    const filled = [...passwordPlaces, ...keyPlaces].map((place) => place.replace('§', noise(40)))
    const piece = fc.constantFrom(...tokens, ...filled, ...ordinary)
    const gap = fc.constantFrom(' ', '\n', ', ', '; ')
    fc.assert(
      fc.property(fc.array(fc.tuple(piece, gap)), (pieces) => {
        const once = redact(pieces.flat().join(''))
        expect(redact(once)).toBe(once)
      }),
      { numRuns: 1000 },
    )
  })

  test('gets through a megabyte of near misses and still finds the secret after it', () => {
    const fragments = [
      'a',
      ' ',
      '"',
      'token=',
      'token=$A',
      'password: "',
      '://a:',
      'eyJ',
      'eyJ-',
      'curl ',
      'mysql ',
      '--a',
      'password for ',
      header,
      `\nComment: ${header}`,
      '\\n',
    ]
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 3 }),
        (unit) => {
          const text = `${''.padEnd(2 ** 20, unit.join(''))}\n. ${awsId}`
          expect(redact(text).slice(-12)).toBe('. [redacted]')
        },
      ),
      { numRuns: 25, examples: fragments.map((fragment) => [[fragment]]) },
    )
  }, 60_000)
})
