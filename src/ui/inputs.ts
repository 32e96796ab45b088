// What each call of the page takes.

import * as v from 'valibot'
import { KINDS, SEVERITIES } from '../core/memory.ts'
import { FILTERS, MOST_LISTED } from './shapes.ts'

const integer = v.pipe(v.number(), v.safeInteger())
const limit = v.optional(v.pipe(integer, v.minValue(1), v.maxValue(MOST_LISTED)), 50)
const project = v.string()
const session = { project, host: v.string(), session: v.string() }
const memory = { project, id: v.string() }

export const INPUTS = {
  overview: v.strictObject({}),
  pulse: v.strictObject({
    seen: v.optional(v.strictObject({ cursor: integer, revision: v.string() })),
  }),
  active: v.strictObject({}),
  usage: v.strictObject({ project }),
  checkup: v.strictObject({ project }),
  sessions: v.strictObject({ project, limit }),
  session: v.strictObject(session),
  timeline: v.strictObject({
    ...session,
    only: v.optional(v.picklist(FILTERS)),
    after: v.optional(integer),
    before: v.optional(integer),
  }),
  diff: v.strictObject({ id: integer, name: v.string() }),
  memories: v.strictObject({
    project,
    limit,
    query: v.optional(v.string(), ''),
    kind: v.optional(v.picklist(KINDS)),
    pinned: v.optional(v.boolean()),
  }),
  memory: v.strictObject(memory),
  edit: v.strictObject({
    ...memory,
    text: v.optional(v.string()),
    pinned: v.optional(v.boolean()),
    when: v.optional(v.pipe(v.string(), v.trim())),
    severity: v.optional(v.picklist(SEVERITIES)),
    base: v.optional(v.record(v.string(), v.string())),
  }),
  supersede: v.strictObject({ ...memory, text: v.string() }),
  forget: v.strictObject(memory),
  undo: v.strictObject({
    id: integer,
    isTurn: v.optional(v.boolean()),
    names: v.optional(v.array(v.string())),
    agreed: v.optional(v.strictObject({ calls: v.array(integer), paths: v.array(v.string()) })),
  }),
}

export type CallName = keyof typeof INPUTS
/** As the page sends it. */
export type Sent<Name extends CallName> = v.InferInput<(typeof INPUTS)[Name]>
/** As the server reads it, with the defaults filled in. */
export type Input<Name extends CallName> = v.InferOutput<(typeof INPUTS)[Name]>
