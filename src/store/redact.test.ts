import { existsSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  altered,
  OWN_FORMS,
  percentLeaked,
  readForms,
  realTurns,
  SHARED_FORMS,
} from '../../bench/secret-forms.ts'
import { redact, redactId } from './redact.ts'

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

test.each([
  ['sqlcmd -S db -U sa -P §', noise(12)],
  ['sign in as admin / §', noise(12)],
  ['wss://node.example.test/ws/v3/§', '9c1e7b40d3a85f62'.repeat(2)],
])('a random value is known for a secret by its place in %s', (place, secret) => {
  expect(redact(place.replace('§', secret))).toBe(place.replace('§', '[redacted]'))
})

test('the id of a user stays', () => {
  const text = 'The user 550e8400-e29b-41d4-a716-446655440000 has no orders'
  expect(redact(text)).toBe(text)
})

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
})

describe('a random value', () => {
  test.each(OWN_FORMS)('is removed from the forms of %s, and its other texts stay', (file) => {
    const { secrets, keep } = readForms(file)
    expect(percentLeaked(secrets, 20)).toBeLessThanOrEqual(2)
    expect(altered(keep)).toEqual([])
  })

  const hex = '5d41402abc4b2a76'.repeat(2)

  test.each([
    `connect('app', '${hex}')`,
    `secret_id=${hex}`,
    `user id: bo, ${hex}`,
    `https://hooks.test/team/${hex}`,
  ])('is removed from %s', (text) => expect(redact(text)).toBe(text.replace(hex, '[redacted]')))

  test.each([
    `the md5 of the file is ${hex}`,
    `${hex}  a.txt`,
    `ETag: "${hex}"`,
    `/cache/${hex}`,
    `fix auth bug (${hex}01234567)`,
    '9fceb02d0ae5 Fix token refresh',
  ])('stays in %s', (text) => expect(redact(text)).toBe(text))

  test('stays where it is an id', () => {
    expect(redact(`see ${noise(21)}`)).toBe('see [redacted]')
    expect(redact(`user id ${noise(21)}`)).toBe(`user id ${noise(21)}`)
    expect(redactId(noise(21))).toBe(noise(21))
  })
})

describe.skipIf(!existsSync(SHARED_FORMS))('on the data in BELAY_DATA', () => {
  test('secrets are removed, and other texts stay', () => {
    const { secrets, wordSecrets, keep } = readForms(SHARED_FORMS)
    expect(percentLeaked(secrets, 20)).toBeLessThanOrEqual(2)
    expect(altered(wordSecrets)).toEqual(wordSecrets)
    expect(altered(keep)).toEqual([])
  })

  test('under 1% of real turns are altered', () => {
    const turns = realTurns()
    expect(altered(turns).length).toBeLessThan(turns.length / 100)
  })
})

test.each([
  ['a <private>b</private> c', 'a  c'],
  ['a <PRIVATE>b <private>c</private> d</private>e', 'a e'],
  ['a <private>never closed', 'a '],
  ['pin<private>never closed', 'pin'],
  ['a </private> b', 'a  b'],
  ['Foo<Private> and <private>b</private> c', 'Foo<Private> and  c'],
  ['use `<private>` and `</private>` tags', 'use `<private>` and `</private>` tags'],
  ['<bash-stdout>ana,1 Elm St</bash-stdout>why?', 'why?'],
])('private spans: %j', (text, kept) => {
  expect(redact(text)).toBe(kept)
})
