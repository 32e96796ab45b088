import * as v from 'valibot'

const flag = (fallback: boolean) => v.optional(v.boolean('must be true or false'), fallback)

const amount = (fallback: number, least: number, most: number) => {
  const range = `must be a number from ${least} to ${most}`
  const number = v.pipe(v.number(range), v.minValue(least, range), v.maxValue(most, range))
  return v.optional(number, fallback)
}

function table<Entries extends v.ObjectEntries>(entries: Entries) {
  const schema = v.strictObject(entries, 'must be a table')
  // Every key has a default, so an empty table is valid, which the compiler cannot see here.
  return v.optional(schema, {} as v.InferInput<typeof schema>)
}

const name = v.pipe(v.string('must be a name'), v.regex(/^[\w.:-]{1,100}$/, 'must be a name'))
const names = v.pipe(v.array(name, 'must be a list of names'), v.nonEmpty('must not be empty'))

const TEXTS = 'must be a list of strings'
const texts = v.optional(v.array(v.pipe(v.string(TEXTS), v.trim(), v.nonEmpty(TEXTS)), TEXTS), [])

const DOMAIN = 'must be a domain name'
const SCOPES = 'must be a list of scopes such as "repo:COLLECTION?action=create"'
const scope = v.pipe(
  v.string(SCOPES),
  v.regex(/^repo:([\w.-]+|\*)([?&]action=(create|update|delete))*$/, SCOPES),
)
const scopes = (usual: string) => v.optional(v.array(scope, SCOPES), [usual])

const MEMORY_SERVER = v.strictObject(
  {
    preset: v.exactOptional(v.picklist(['ditto', 'gitmem'], 'must be "ditto" or "gitmem"')),
    search: v.exactOptional(names),
    save: v.exactOptional(names),
    start: v.exactOptional(name),
    close: v.exactOptional(name),
  },
  'must be a table',
)

export const USER_CONFIG = v.strictObject({
  memory: table({
    // Off until `belay init` has the user's consent and writes it down.
    capture: flag(false),
    recall: flag(true),
  }),
  shell: table({ wrappers: texts }),
  guard: table({
    off: texts,
    protected_branches: texts,
    secret_files: texts,
  }),
  lessons: table({ commands: texts, paths: texts, skip: texts }),
  identity: table({
    enabled: flag(false),
    retention: v.optional(
      v.picklist(['session', 'never'], 'must be "session" or "never"'),
      'session',
    ),
    sweep_hours: amount(24, 0, 8760),
    zone: v.optional(
      v.pipe(v.string(DOMAIN), v.regex(/^[a-z\d-]+(\.[a-z\d-]+)+$/, DOMAIN)),
      'agents.localhost',
    ),
    scopes: scopes('repo:local.belay.status'),
    subagent_scopes: scopes('repo:local.belay.status?action=create'),
  }),
  overlays: table({
    timeout: amount(60, 0.01, 140),
    // The hosts' own timeout for Belay's entry is above this.
    event_timeout: amount(120, 0.01, 140),
    max_output: amount(65_536, 1, 16_777_216),
    max_payload: amount(1_048_576, 1, 67_108_864),
  }),
  audit: table({
    keep_days: amount(90, 1, 36_500),
    keep_entries: amount(2_000_000, 1000, 100_000_000),
  }),
  reminders: table({
    strict: flag(false),
    unattended: flag(false),
    cooldown_seconds: amount(60, 0, 86_400),
    servers: v.optional(v.record(name, MEMORY_SERVER, 'must be a table'), {}),
  }),
  server: table({
    enabled: flag(true),
    idle_minutes: amount(10, 0.01, 1440),
  }),
})
export type Config = v.InferOutput<typeof USER_CONFIG>

const onlyOff = v.optional(v.literal(false, 'can only be switched off by a repository'))

/** A repository's settings. The schema has no way to say anything that would loosen. */
export const PROJECT_CONFIG = v.strictObject({
  memory: table({ capture: onlyOff, recall: onlyOff }),
  guard: table({ protected_branches: texts, secret_files: texts }),
  lessons: table({ commands: texts, paths: texts }),
})
export type ProjectConfig = v.InferOutput<typeof PROJECT_CONFIG>

export function tighten(config: Config, project: ProjectConfig): Config {
  return {
    ...config,
    memory: { ...config.memory, ...project.memory },
    guard: extended(config.guard, project.guard),
    lessons: extended(config.lessons, project.lessons),
  }
}

function extended<Lists extends Record<string, string[]>>(
  lists: Lists,
  more: Partial<Lists>,
): Lists {
  const entries = Object.entries(lists).map(([key, list]) => [key, [...list, ...(more[key] ?? [])]])
  return Object.fromEntries(entries)
}
