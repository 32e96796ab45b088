export {
  ALL_CLIENT_IDS,
  addMcpServer,
  CLIENT_IDS,
  type ClientId,
  isInstalled,
} from './clients/index.ts'
export { type McpCall, mcpFixture, readMcpCalls } from './mcp/fixture.ts'
export { ASIDE_TEXT, type ModelRequest } from './model.ts'
export { type Run, type RunOptions, runClient } from './run.ts'
export type { Step } from './script.ts'
export type { Move } from './terminal.ts'
