import * as v from 'valibot'
import type { Parsed } from '../../core/plugin.ts'
import { setting } from '../../core/setting.ts'

const DOMAIN = 'must be a domain name'
const SCOPES = 'must be a list of scopes such as "repo:COLLECTION?action=create"'

const domain = v.pipe(v.string(DOMAIN), v.regex(/^[a-z\d-]+(\.[a-z\d-]+)+$/, DOMAIN))
const scope = v.pipe(
  v.string(SCOPES),
  v.regex(/^repo:([\w.-]+|\*)([?&]action=(create|update|delete))*$/, SCOPES),
)
const scopes = v.array(scope, SCOPES)
const retention = v.picklist(['session', 'never'], 'must be "session" or "never"')

export const IDENTITY_TABLE = {
  name: 'identity',
  settings: {
    enabled: setting.flag(false),
    retention: v.optional(retention, 'session'),
    sweep_hours: setting.number(24, 0, 8760),
    zone: v.optional(domain, 'agents.localhost'),
    scopes: v.optional(scopes, ['repo:local.belay.status']),
    subagent_scopes: v.optional(scopes, ['repo:local.belay.status?action=create']),
  },
}

export type IdentitySettings = Parsed<typeof IDENTITY_TABLE.settings>
