// The part of Cline's plugin API that the client uses.

export interface Plugin {
  name: string
  manifest: { capabilities: string[] }
  setup(api: Api, context: SetupContext): void
  hooks: {
    beforeRun(run: { snapshot: Snapshot }): Promise<Control>
    afterRun(run: { snapshot: Snapshot; result: RunResult }): Promise<void>
    beforeModel(request: { snapshot: Snapshot }): Promise<void>
    beforeTool(call: ToolCall): Promise<Control>
    afterTool(call: ToolCall & { result: ToolResult }): Promise<Control>
  }
}

export interface Api {
  /** `build` may change the messages of each request to the model. */
  registerMessageBuilder(builder: {
    name: string
    build(messages: Message[]): Promise<Message[]>
  }): void
  registerMcpServer(server: { name: string; transport: object }): void
}

export interface SetupContext {
  cwd?: string
  session?: { sessionId?: string }
  emitEvent?(name: 'steer_message', payload: { prompt: string }): void
  onDispose?(cleanup: () => Promise<unknown>): void
}

/** The state of one agent, with its whole conversation. */
export interface Snapshot {
  agentId: string
  parentAgentId?: string | null
  runId: string
  messages: Message[]
  lastError?: string
}

export type Message = {
  id?: string
  role: string
  content: unknown
  modelInfo?: { id: string }
}

export interface ToolCall {
  snapshot: Snapshot
  toolCall: { toolCallId: string; toolName: string }
  input: unknown
}

export interface ToolResult {
  output: unknown
  isError?: boolean
}

export interface RunResult {
  status: string
  outputText: string
}

/** What a hook may answer. */
export interface Control {
  /** Ends the run. */
  stop?: boolean
  /** Leaves out the call. */
  skip?: boolean
  reason?: string
  input?: unknown
  result?: ToolResult
  appendContext?: string
}
