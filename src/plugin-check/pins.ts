import { type Acceptance, readAcceptances } from './acceptance.ts'
import { type JsonNode, member, readDocument, stringOf } from './document.ts'
import { finding } from './finding.ts'
import type { Checking, Folder } from './folder.ts'
import type { Surface } from './survey.ts'

export interface Pin {
  /** The one manifest that may declare hooks. */
  manifest?: string
  /** Each allowed event's matchers. */
  events: Map<string, Set<string>>
  /** Each hook file's SHA-256. */
  files: Map<string, string>
}

/** By the plugin's folder. */
export type Pins = Map<string, Pin>

export interface PinFile {
  pins: Pins
  accepted: Acceptance[]
}

export const NOTHING_PINNED: PinFile = { pins: new Map(), accepted: [] }

export function pinsOf(surfaces: Surface[]): Pins {
  const pins: Pins = new Map()
  for (const { root, declarations, triggers, hashes } of surfaces) {
    if (declarations.length === 0 && hashes.size === 0) continue
    const events: Pin['events'] = new Map()
    for (const { event, matcher } of triggers) {
      events.set(event, (events.get(event) ?? new Set<string>()).add(matcher))
    }
    pins.set(root, { manifest: declarations[0]?.file, events, files: hashes })
  }
  return pins
}

/** Sorted, so that a diff shows only what changed. */
export function formatPins({ pins, accepted }: PinFile): string {
  const ordered = (_key: string, value: unknown): unknown => {
    if (value instanceof Set) return [...value].sort()
    if (!(value instanceof Map)) return value
    return Object.fromEntries([...value.keys()].sort().map((key) => [key, value.get(key)]))
  }
  const content = { plugins: pins, ...(accepted.length > 0 && { accepted }) }
  return `${JSON.stringify(content, ordered, 2)}\n`
}

/** A faulty file is a finding, and pins nothing. */
export function* readPins(source: Pick<Folder, 'read'>, file: string): Checking<PinFile> {
  const pins: Pins = new Map()
  const document = yield* readDocument(source, file)
  if (!document) return NOTHING_PINNED
  const plugins = member(document, 'plugins')?.members
  if (!plugins) yield finding('malformed', document, 'A pin file must have a "plugins" object.')
  for (const [root, value] of plugins ?? []) {
    const pin = pinFrom(value)
    if (pin) pins.set(root, pin)
    else yield finding('malformed', value, 'A pin must have "events" and "files" as --pin writes.')
  }
  return { pins, accepted: yield* readAcceptances(member(document, 'accepted')) }
}

function pinFrom(value: JsonNode): Pin | undefined {
  const events = member(value, 'events')?.members
  const files = member(value, 'files')?.members
  if (!events || !files) return undefined
  const manifest = stringOf(member(value, 'manifest'))
  const pin: Pin = { manifest, events: new Map(), files: new Map() }
  for (const [event, { items }] of events) {
    const matchers = items?.map(stringOf)
    if (!matchers?.every((matcher) => matcher !== undefined)) return undefined
    pin.events.set(event, new Set(matchers))
  }
  for (const [file, given] of files) {
    const hash = stringOf(given)
    if (hash === undefined) return undefined
    pin.files.set(file, hash.toLowerCase())
  }
  return pin
}
