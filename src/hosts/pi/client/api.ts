// The part of pi's extension API that the client uses.

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => unknown,
  ): void
  sendMessage(message: CustomMessage, options: { triggerTurn: boolean }): void
  registerMcpServer(name: string, server: object): void
}

export interface Context {
  cwd: string
  hasUI: boolean
  model?: { id: string }
  sessionManager: { getSessionId(): string; getEntries(): { type: string }[] }
  ui: {
    notify(message: string): void
    confirm(title: string, message: string): Promise<boolean>
  }
}

export interface CustomMessage {
  customType: string
  content: string
  display: boolean
}

export interface ToolCall {
  toolName: string
  toolCallId: string
  input: object
}

export interface Message {
  role: string
  content: unknown
  errorMessage?: string
}

interface Events {
  session_start: { reason: string }
  input: { text: string; source: string }
  tool_call: ToolCall
  tool_result: ToolCall & { content: unknown; isError: boolean }
  ui_prompt_start: { kind: string }
  session_before_compact: { reason: string }
  session_compact: object
  agent_end: { messages: Message[] }
  agent_before_settle: { outcome: string; entries: object[] }
  session_shutdown: { reason: string }
}
