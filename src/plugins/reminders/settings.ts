import { type HookContext, type Parsed, setting, v } from 'belay-hooks'

const name = v.pipe(v.string('must be a name'), v.regex(/^[\w.:-]{1,100}$/, 'must be a name'))
const names = v.pipe(v.array(name, 'must be a list of names'), v.nonEmpty('must not be empty'))

const server = v.strictObject(
  {
    preset: v.exactOptional(v.picklist(['ditto', 'gitmem'], 'must be "ditto" or "gitmem"')),
    search: v.exactOptional(names),
    save: v.exactOptional(names),
    start: v.exactOptional(name),
    close: v.exactOptional(name),
  },
  'must be a table',
)

export const SETTINGS = {
  strict: setting.flag(false),
  unattended: setting.flag(false),
  cooldown_seconds: setting.number(60, 0, 86_400),
  servers: v.optional(v.record(name, server, 'must be a table'), {}),
}

export type Settings = Parsed<typeof SETTINGS>
export type Context = HookContext<Settings>
