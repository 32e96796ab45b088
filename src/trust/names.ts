/** Folders of tools and caches. They are no part of a tree, so they are never hashed and never run. */
export const EXCLUDED_NAMES: readonly string[] = [
  '.git',
  '.hg',
  '.svn',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.tox',
  '.venv',
  'node_modules',
]

const UNPORTABLE = /[\\:*?"<>|\p{Cc}\u200c-\u200f\u202a-\u202e\u2066-\u206f\ufeff]|~\d|[. ]$/u
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(\.|$)/

function asciiLower(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => letter.toLowerCase())
}

/** Whether a file or folder of this name is the same one on every system. */
export function isPortableName(name: string): boolean {
  const lower = asciiLower(name)
  const isReserved = EXCLUDED_NAMES.includes(lower) || lower.endsWith('.pyc') || DEVICE.test(lower)
  return name !== '' && !isReserved && !UNPORTABLE.test(name)
}
