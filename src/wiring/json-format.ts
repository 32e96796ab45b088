import { fields, isFields, type Json, list } from '../core/json.ts'
import type { AppendItem, SetProperty } from '../core/wiring.ts'
import { type Format, isSameData, mentionsLauncher } from './format.ts'
import { JsonDocument, type Path } from './json-document.ts'

type JsonWire = AppendItem | SetProperty

/** The key of a list in which the user has put a handler of their own beside Belay's. */
function findSharedList(item: unknown): string | undefined {
  const isUsers = (handler: unknown): boolean => isFields(handler) && !mentionsLauncher(handler)
  const shared = Object.entries(fields(item)).find(
    ([, value]) => mentionsLauncher(value) && list(value).some(isUsers),
  )
  return shared?.[0]
}

/** Replaces Belay's items in an array with `wanted`, keeping their positions where it can. */
function syncItems(document: JsonDocument, path: Path, wanted: readonly Json[]): void {
  const pending = [...wanted]
  const surplus: number[] = []
  for (const [index, item] of list(document.get(path)).entries()) {
    if (!mentionsLauncher(item)) continue
    const value = pending.shift()
    const shared = findSharedList(item)
    if (shared !== undefined) {
      const handlers = list(fields(value)[shared]) as readonly Json[]
      syncItems(document, [...path, index, shared], handlers)
      if (value !== undefined && handlers.length === 0) pending.unshift(value)
    } else if (value === undefined) {
      surplus.unshift(index)
    } else if (!isSameData(item, value)) {
      document.set([...path, index], value)
    }
  }
  for (const index of surplus) document.remove([...path, index])
  for (const value of pending) document.append(path, value)
}

function findItem(document: JsonDocument | undefined, { path, value }: AppendItem): number {
  return list(document?.get(path)).findIndex((item) => isSameData(item, value))
}

function wireItem(document: JsonDocument, wire: AppendItem, all: JsonWire[]): void {
  if (mentionsLauncher(wire.value)) {
    const values = all.filter(({ path }) => isSameData(path, wire.path)).map(({ value }) => value)
    syncItems(document, wire.path, values.filter(mentionsLauncher))
  } else if (findItem(document, wire) < 0) {
    document.append(wire.path, wire.value)
  }
}

function wireProperty(document: JsonDocument, { path, value, ifAbsent }: SetProperty): void {
  const present = document.get(path)
  if (present !== undefined && (ifAbsent || isSameData(present, value))) return
  document.set(path, value)
}

function unwireItem(document: JsonDocument, wire: AppendItem, before?: JsonDocument): void {
  syncItems(document, wire.path, [])
  const index = findItem(document, wire)
  if (index >= 0 && findItem(before, wire) < 0) document.remove([...wire.path, index])
}

function unwireProperty(document: JsonDocument, wire: SetProperty, before?: JsonDocument): void {
  const present = document.get(wire.path)
  if (!mentionsLauncher(present) && !isSameData(present, wire.value)) return
  const earlier = before?.get(wire.path)
  if (earlier === undefined || mentionsLauncher(earlier)) document.remove(wire.path)
  else if (!isSameData(earlier, present)) document.set(wire.path, earlier)
}

/** Removes the empty containers along `path`, except those that the user had before. */
function prune(document: JsonDocument, path: Path, before?: JsonDocument): void {
  for (let place = path; place.length > 0; place = place.slice(0, -1)) {
    const earlier = before?.get(place)
    const wasUsers = earlier !== undefined && !mentionsLauncher(earlier)
    if (document.isEmptyContainer(place) && !wasUsers) document.remove(place)
  }
}

function unwireEach(document: JsonDocument, wires: JsonWire[], before?: JsonDocument): void {
  for (const wire of wires) {
    const text = document.text
    if (wire.kind === 'json-item') unwireItem(document, wire, before)
    else unwireProperty(document, wire, before)
    if (document.text !== text) prune(document, wire.path, before)
  }
}

/** A default such as a format version, which entries that the user added since may rely on. */
function isDefault(wire: JsonWire): boolean {
  return wire.kind === 'json-property' && wire.ifAbsent === true && !mentionsLauncher(wire.value)
}

export const jsonFormat: Format<JsonWire> = {
  wire(file, content, wires) {
    const document = new JsonDocument(file, content)
    for (const wire of wires) {
      if (wire.kind === 'json-item') wireItem(document, wire, wires)
      else wireProperty(document, wire)
    }
    return document.text
  },

  hasEntryFor(file, content, wire) {
    const document = new JsonDocument(file, content)
    if (wire.kind === 'json-item') return findItem(document, wire) >= 0
    return document.get(wire.path) !== undefined
  },

  unwire(file, content, wires, before) {
    const document = new JsonDocument(file, content)
    const earlier = before === undefined ? undefined : new JsonDocument(file, before ?? '')
    const entries = wires.filter((wire) => !isDefault(wire))
    unwireEach(document, entries, earlier)
    const withDefaults = document.text
    if (before === undefined || withDefaults === content) return withDefaults

    // The defaults are removed only if the user has changed nothing else in the file.
    unwireEach(document, wires.filter(isDefault), earlier)
    if (!isSameData(document.get([]), earlier?.get([]) ?? {})) return withDefaults
    const wasBlank = !before?.trim()
    return wasBlank && document.text.trim() === '{}' ? before : document.text
  },
}
