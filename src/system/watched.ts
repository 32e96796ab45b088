import { stampOf } from './files.ts'

const MOST_FILES = 200

/** Wraps a file reader so that it reads again only when the file has changed. */
export function watched<Value>(read: (path: string) => Value): (path: string) => Value {
  const known = new Map<string, { stamp: string; value: Value }>()
  return (path) => {
    const stamp = stampOf(path)
    const entry = known.get(path)
    if (entry?.stamp === stamp) return entry.value
    if (known.size >= MOST_FILES) known.clear()
    const value = read(path)
    known.set(path, { stamp, value })
    return value
  }
}
