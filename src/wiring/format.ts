import { isDeepStrictEqual } from 'node:util'
import { UserError } from '../core/errors.ts'
import { LAUNCHER_MARK, type Wire } from '../core/wiring.ts'

/** A file's text, or null when there is no such file. */
export type Content = string | null

/** How wires are added to one kind of file, and removed from it. Each function is pure. */
export interface Format<W extends Wire> {
  wire(file: string, content: string, wires: W[]): string
  /** Whether the wire's place is filled already, by anybody. */
  hasEntryFor(file: string, content: string, wire: W): boolean
  /** `before` is the file as it was without Belay, or undefined when that is not known. */
  unwire(file: string, content: string, wires: W[], before: Content | undefined): Content
}

export function mentionsLauncher(value: unknown): boolean {
  if (typeof value === 'string') return value.includes(LAUNCHER_MARK)
  return typeof value === 'object' && value !== null && Object.values(value).some(mentionsLauncher)
}

/** Compares clones, because parsers return objects with no prototype, which would never match. */
export function isSameData(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b))
}

export function isAmong(wires: readonly Wire[], wire: Wire): boolean {
  return wires.some((each) => isSameData(each, wire))
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

export function settingsError(
  file: string,
  line: number,
  cause: string,
  remedy: string,
): UserError {
  return new UserError(`${file}, line ${line}: ${cause}. ${remedy}, then run the command again.`)
}
