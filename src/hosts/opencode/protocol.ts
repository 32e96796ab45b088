// What the adapter and its client inside OpenCode agree on.

/** OpenCode has one name for a session's event and a subagent's, so `.child` is Belay's own. */
export type Native =
  | 'session.created'
  | 'session.created.child'
  | 'session.compacted'
  | 'chat.message'
  | 'tool.execute.before'
  | 'tool.execute.after'
  | 'experimental.session.compacting'
  | 'session.idle'
  | 'session.idle.child'
  | 'dispose'

/** How the client reaches Belay. It stands at the top of the plugin's file. */
export interface Wiring {
  shell: { program: string; flags: string[] }
  commands: Record<string, string>
  timeoutSeconds: number
}

/** What only the client knows. It goes beside OpenCode's own payload, under `belay`. */
export interface Extras {
  directory?: string
  attended?: boolean
  mcpServers?: string[]
  session?: string
  /** Set in a subagent: the session at the top of its chain of parents. */
  root?: string
  agent?: string
  model?: string
  turn?: string
  prompt?: string
  automated?: boolean
  reply?: string
  continued?: boolean
  resumed?: boolean
  manual?: boolean
  failed?: boolean
}
