// The small shell scripts that a line runs, from the disk or as the line itself has written them.
import { readText, tryStat } from '../system/files.ts'
import type { Frame } from './frame.ts'
import { runTranslated, type Shell } from './languages.ts'
import type { Value } from './value.ts'

const LARGEST_SCRIPT = 64 * 1024
/** So many scripts are read for one line. */
const MOST_SCRIPTS = 32
const SHEBANG = /^#!.*\b(?:(?:ba|z|da|k|a)?sh|(pwsh))\b/

/**
 * Records the commands of the script that `words` start with, and says whether there is one to read.
 * Without `shell`, the file's name and first line tell.
 */
export function runScriptFile(words: Value[], frame: Frame, shell?: Shell): boolean {
  const { analysis, isRemote, scripts } = frame
  const [name] = words
  const path = name && !name.isUnknown && !isRemote ? frame.scope.resolve(name.text) : undefined
  if (!path || scripts.includes(path) || analysis.scriptsRead >= MOST_SCRIPTS) return false
  const text = scriptText(path, frame)
  const language = text && (shell ?? shellOf(path, text))
  if (!text || !language) return false

  analysis.scriptsRead++
  const scope = frame.scope.spawn()
  scope.positional = [{ text: path }, ...words.slice(1)]
  scope.set('BASH_SOURCE', [{ text: path }])
  // The command that starts the script has its redirections already.
  const streams = { stdin: undefined, reads: [], writes: [], truncates: [] }
  const inner = { ...frame, ...streams, scope, scripts: [...scripts, path] }
  if (language === 'posix') analysis.runCode(text, inner)
  else runTranslated(language, { text }, inner)
  return true
}

/** Nothing if the file is missing, unreadable, large or not text. */
function scriptText(path: string, { analysis }: Frame): string | undefined {
  const pieces = analysis.written.get(path) ?? [{ appends: true, text: '' }]
  if (pieces.some(({ text }) => text === undefined)) return undefined
  const start = pieces[0]?.appends ? readSmallFile(path) : ''
  const text = start + pieces.map((piece) => piece.text).join('')
  const isSmallText = text.length <= LARGEST_SCRIPT && !text.includes('\0')
  return isSmallText ? text.replaceAll('\r\n', '\n') : undefined
}

function readSmallFile(path: string): string {
  const stats = tryStat(path)
  if (!stats?.isFile() || stats.size > LARGEST_SCRIPT) return ''
  try {
    return readText(path) ?? ''
  } catch {
    return ''
  }
}

function shellOf(path: string, text: string): Shell | undefined {
  if (/\.ps1$/i.test(path)) return 'powershell'
  if (/\.(?:bat|cmd)$/i.test(path)) return 'cmd'
  const shebang = SHEBANG.exec(text)
  if (shebang) return shebang[1] ? 'powershell' : 'posix'
  return text.startsWith('#!') || /\.(?!(?:ba|z)?sh$)\w+$/.test(path) ? undefined : 'posix'
}
