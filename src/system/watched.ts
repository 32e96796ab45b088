import QuickLRU from 'quick-lru'
import { stampOf } from './files.ts'

const MOST_FILES = 200

/** Wraps a file reader so that it reads again only when the file has changed. */
export function watched<Value>(read: (path: string) => Value): (path: string) => Value {
  const known = new QuickLRU<string, { stamp: string; value: Value }>({ maxSize: MOST_FILES })
  return (path) => {
    const stamp = stampOf(path)
    const entry = known.get(path)
    if (entry?.stamp === stamp) return entry.value
    const value = read(path)
    known.set(path, { stamp, value })
    return value
  }
}
