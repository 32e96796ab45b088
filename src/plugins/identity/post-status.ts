import { UserError } from '../../core/errors.ts'
import type { Caller } from '../../core/hook-context.ts'
import { hostById } from '../../hosts/index.ts'
import { lastModel } from '../../hosts/transcripts.ts'
import type { BuiltinToolContext } from '../builtin.ts'
import { identityDatabase, STATUS } from './accounts.ts'
import { signerOf } from './keys.ts'
import { provision } from './provision.ts'
import { nextRevision, prepareCommit } from './repository.ts'
import { permits } from './scopes.ts'
import type { IdentitySettings } from './settings.ts'

export async function postStatus(
  text: string,
  context: BuiltinToolContext<IdentitySettings>,
): Promise<string> {
  const { caller } = context
  if (!caller) {
    throw new UserError(
      "post_status must know the session that calls it, and Belay's hook did not announce this " +
        'call, or it was made before. The user can run `belay doctor` to check the hooks.',
    )
  }
  const database = identityDatabase(context.store)
  const said = { text: await context.redact(text), ...provenanceOf(caller) }
  // Each round that is lost is another post's gain, so this ends.
  for (;;) {
    const account = await provision(caller, context)
    const { did, host, session, project, agentType, parent } = account
    if (!permits(account.scopes.split(' '), STATUS, 'create')) {
      throw new UserError("This agent's scopes do not let it post. That is the user's setting.")
    }
    const rev = nextRevision(account.rev)
    const path = `${STATUS}/${rev}`
    const uri = `at://${did}/${path}`
    const status = {
      ...said,
      ...(agentType && { agentType }),
      ...(parent && { parent }),
      createdAt: new Date().toISOString(),
    }
    const store = await prepareCommit(database, account, await signerOf(account.secret), {
      path,
      record: { $type: STATUS, ...status },
      rev,
    })
    const remember = (): unknown =>
      database.run(
        'INSERT INTO statuses VALUES (?, ?, ?, ?, ?, ?, ?)',
        uri,
        did,
        host,
        session,
        project,
        status.createdAt,
        JSON.stringify(status),
      )
    if (!database.transaction(() => store() && remember())) continue
    context.record({ type: 'ACTION', status: 'posted', identity: uri })
    return `Posted as ${uri}.`
  }
}

/** From the host's payload, else from its transcript, else absent. */
function provenanceOf({ host, transcript, agent, model, effort }: Caller): {
  model?: string
  effort?: string
} {
  const format = hostById(host).transcript
  const row = format && transcript && !(model && effort) ? lastModel(format, transcript) : undefined
  // A subagent's event may name its parent's transcript.
  const isOwn = row && (model ? row.model === model : !agent)
  const known = {
    model: model ?? (isOwn ? row.model : undefined),
    effort: effort ?? (isOwn ? row.effort : undefined),
  }
  return Object.fromEntries(Object.entries(known).filter(([, value]) => value !== undefined))
}
