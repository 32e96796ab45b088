// What Cursor's backend asks its client to do. Each is the body of an `ExecServerMessage`.
import type { Message } from './protobuf.ts'

const TIMEOUT_MS = 30_000

function shellParsing(command: string): Message {
  return { 2: { 1: command.split(' ')[0], 3: command } }
}

function mcpArguments(input: Record<string, string>): Message[] {
  return Object.entries(input).map(([key, value]) => ({ 1: key, 2: { 3: value } }))
}

function hook(request: Message): Message {
  return { 27: { 1: request } }
}

export const requests = {
  context: (): Message => ({ 10: {} }),
  shell: (command: string, folder?: string): Message => ({
    14: { 1: command, 2: folder, 3: TIMEOUT_MS, 8: shellParsing(command) },
  }),
  backgroundShell: (command: string): Message => ({ 16: { 1: command, 4: shellParsing(command) } }),
  typeIntoShell: (id: number, keys: string): Message => ({ 23: { 1: id, 2: keys } }),
  write: (path: string, content: string): Message => ({ 3: { 1: path, 2: content } }),
  delete: (path: string): Message => ({ 4: { 1: path } }),
  grep: (pattern: string, path: string): Message => ({ 5: { 1: pattern, 2: path } }),
  read: (path: string): Message => ({ 7: { 1: path } }),
  list: (path: string): Message => ({ 8: { 1: path } }),
  lints: (path: string): Message => ({ 9: { 1: path } }),
  listMcpResources: (): Message => ({ 17: {} }),
  mcp: (server: string, tool: string, input: Record<string, string>): Message => ({
    11: { 1: `${server}-${tool}`, 2: mcpArguments(input), 4: server, 5: tool },
  }),
  promptHook: (session: string, prompt: string): Message => hook({ 7: { 1: prompt, 4: session } }),
}
