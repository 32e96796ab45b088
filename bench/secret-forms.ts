// Fills forms with random values from a seed, so that no realistic key is kept in the repository.

import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { redact } from '../src/store/redact.ts'

export interface Forms {
  secrets: string[]
  keep: string[]
}

const DATA = process.env.BELAY_DATA ?? ''
export const SHARED_FORMS = join(DATA, 'secrets/forms.json')
export const OWN_FORMS = ['secrets', 'secrets-held-out', 'secrets-urls-and-passwords'].map(
  (name) => `bench/data/${name}.json`,
)

/** Repeated, each of these starts a search that fails late, which is where time can blow up. */
export const NEAR_MISSES = [
  ...['a', ' ', '"', '/', '1', 'aB3', 'aB3 ', 'aB3x9Kq2-', 'word.aB3x9Kq2.', '\\n', '\\\n', '%2F'],
  ...[
    'token=',
    'token=$A',
    'pass: ',
    'password: "',
    'password=a(',
    'password for ',
    '://a:',
    '://',
  ],
  ...['eyJ', 'eyJ-', 'curl ', 'mysql ', '--a', ' -u ', '<private>', '</private>', 'a<Private>'],
  ...['://a/', '://a/aB3x9Kq2aB3x9Kq2/', 'Summer24! ', 'a1@b', 'user Ab1'],
  ...['<bash-stdout>', '\nComment: ', ['-----BEGIN RSA', 'PRIVATE KEY-----'].join(' ')],
]

export function readForms(file: string): Forms {
  return JSON.parse(readFileSync(file, 'utf8'))
}

/** Prompts with their replies, from sessions whose secrets have been removed. */
export function realTurns(): string[] {
  return ['agentv', 'context-evaluator', 'entire-cli'].flatMap((name) => {
    const lines = readFileSync(join(DATA, `recall/real/histories/${name}.jsonl`), 'utf8')
    const turns = lines.trim().split('\n')
    return turns.map((line) => JSON.parse(line)).map(({ prompt, reply }) => `${prompt}\n\n${reply}`)
  })
}

const LOWER = 'abcdefghijklmnopqrstuvwxyz'
const DIGITS = '0123456789'
const ALPHANUMERIC = LOWER + LOWER.toUpperCase() + DIGITS
const HEX = `${DIGITS}abcdef`
/** What people make passwords of. */
const PASSWORD_WORDS = ['Summer', 'Dragon', 'Welcome', 'Liverpool', 'BlueSky', 'Tr0ub4dor', 'M@ple']
const ENDINGS = ['', '!', '!', '#', '$']
/** This much of a value, left in one piece, counts as a leak. */
const TELLING_LENGTH = 8

function draw(alphabet: string, length: number, seed: string): string {
  const bytes = createHash('shake256', { outputLength: length }).update(seed).digest()
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('')
}

function pick(choices: readonly string[], seed: string): string {
  return choices[createHash('sha256').update(seed).digest().readUInt32BE() % choices.length] ?? ''
}

const KINDS: Record<string, (seed: string) => string> = {
  SECRET: (seed) => draw(ALPHANUMERIC, 16, seed),
  LONG: (seed) => draw(ALPHANUMERIC, 40, seed),
  LOWER: (seed) => draw(LOWER + DIGITS, 20, seed),
  SHORT: (seed) => draw(ALPHANUMERIC, 10, seed),
  PLAIN: (seed) => pick(PASSWORD_WORDS, seed).toLowerCase() + draw(DIGITS, 3, seed),
  CHOSEN: (seed) =>
    pick(PASSWORD_WORDS, seed) + draw(DIGITS, 4, `${seed}1`) + pick(ENDINGS, `${seed}2`),
  UPPER: (seed) => draw(`${LOWER.toUpperCase()}234567`, 32, seed),
  SYMBOLS: (seed) => draw(`${ALPHANUMERIC}!#%^&*();+-_`, 18, seed),
  BASE64: (seed) => `${draw(`${ALPHANUMERIC}+/`, 43, seed)}=`,
  HEX: (seed) => draw(HEX, 32, seed),
  UUID: (seed) => draw(HEX, 32, seed).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
}

function leaks(form: string, seed: string): boolean {
  const [placeholder = '', kind = ''] = /\{\{([A-Z\d]+)\}\}/.exec(form) ?? []
  const value = KINDS[kind]?.(seed + form)
  if (!value) throw new Error(`This form has no known placeholder: ${form}`)
  const stored = redact(form.replace(placeholder, () => value))
  const starts = Array.from({ length: value.length - TELLING_LENGTH + 1 }, (_, start) => start)
  return starts.some((start) => stored.includes(value.slice(start, start + TELLING_LENGTH)))
}

/** The percentage of tries that leak, with each form filled `tries` times. */
export function percentLeaked(forms: readonly string[], tries = 100): number {
  const seeds = Array.from({ length: tries }, (_, seed) => `${seed}`)
  const leaked = forms.flatMap((form) => seeds.filter((seed) => leaks(form, seed)))
  return (100 * leaked.length) / (forms.length * tries)
}

export function altered(texts: readonly string[]): string[] {
  return texts.filter((text) => redact(text) !== text)
}
