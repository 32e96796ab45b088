/**
 * A value that can be stored as state.
 *
 * @example
 * const value: Json = { calls: 3, files: ['a.ts'] }
 */
export type Json = string | number | boolean | null | Json[] | { [key: string]: Json }

/** An object from outside, of which nothing is known yet. */
export type Fields = Readonly<Record<string, unknown>>

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The value as an object, or an empty one, so that a path into foreign data never throws. */
export function fields(value: unknown): Fields {
  return isFields(value) ? value : {}
}

/** The value if it is a string with something in it. */
export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : []
}
