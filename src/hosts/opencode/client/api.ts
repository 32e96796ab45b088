// The part of OpenCode's plugin interface that the client uses.

export interface SessionInfo {
  id: string
  parentID?: string
  agent?: string
}

export interface UserMessage {
  id: string
  agent: string
  model: { providerID: string; modelID: string; variant?: string }
}

export interface TextPart {
  type: 'text'
  text: string
  synthetic?: boolean
}

export interface ToolPart {
  type: 'tool'
  tool: string
  callID: string
  state: { status: string; input: unknown; error?: string }
}

export type Part = { sessionID: string } & (
  | ToolPart
  | { type: 'step-start' }
  | { type: 'step-finish'; reason: string }
  | { type: 'compaction'; auto: boolean }
)

export type BusEvent =
  | { type: 'session.created'; properties: { info: SessionInfo } }
  | { type: 'session.idle' | 'session.compacted'; properties: { sessionID: string } }
  | { type: 'permission.asked' | 'question.asked'; properties: { sessionID: string } }
  | { type: 'session.error'; properties: { sessionID?: string } }
  | { type: 'message.part.updated'; properties: { part: Part } }

export interface InSession {
  sessionID: string
}

export interface ToolCall extends InSession {
  tool: string
  callID: string
}

/** A built-in tool gives `output`, and an MCP tool `content`. */
export interface ToolResult {
  output?: string
  content?: TextPart[]
}

export interface Config {
  mcp?: Record<string, unknown>
}

type Prompt = Omit<UserMessage, 'id'> & { variant?: string; parts: TextPart[] }

export interface PluginInput {
  directory: string
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: SessionInfo }>
      promptAsync(request: { path: { id: string }; body: Prompt }): Promise<unknown>
    }
    tui: { showToast(request: { body: { message: string; variant: 'info' } }): Promise<unknown> }
  }
}
