// An in-process host runs no hook commands, but loads a plugin. Belay gives it a small client as
// that plugin, which runs the hook command for it. These types are what the two sides agree on.

/** How the client reaches Belay. It is written at the top of the plugin's file. */
export interface ClientConfig {
  shell: { program: string; flags: string[] }
  /** The hook command for each of the host's events. */
  commands: Record<string, string>
  timeoutSeconds: number
  /** MCP servers for the client to register, by name and in the host's own form. */
  servers?: Record<string, object>
}

/** What the client knows of the session. It is sent beside the host's own payload, as `belay`. */
export interface ClientFacts {
  /** The folder that the session was started in. */
  directory?: string
  attended?: boolean
  /** The names of the host's MCP servers. */
  mcpServers?: string[]
  session?: string
  /** Set in a subagent: the session at the top of its chain of parents. */
  root?: string
  /** The kind of agent that the session runs. */
  agent?: string
  model?: string
  turn?: string
  prompt?: string
  /** No person typed the prompt. */
  automated?: boolean
  reply?: string
  /** Belay has already continued this turn. */
  continued?: boolean
  /** The session that starts is not new. */
  resumed?: boolean
  /** The user asked for this compaction. */
  manual?: boolean
  /** The tool threw an error. */
  failed?: boolean
}
