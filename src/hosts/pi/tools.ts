import { homedir } from 'node:os'
import { fileURLToPath } from 'node:url'
import { otherTools, type ToolTable } from '../tools.ts'

const FILE = { paths: 'path', parsePath }

export const TOOLS: ToolTable = {
  bash: { kind: 'execute', command: 'command' },
  powershell: { kind: 'execute', command: 'command' },
  read: { kind: 'read', ...FILE },
  write: { kind: 'edit', ...FILE },
  edit: { kind: 'edit', ...FILE },
  grep: { kind: 'search', ...FILE },
  find: { kind: 'search', ...FILE },
  ls: { kind: 'search', ...FILE },
  // Each call that a script makes fires events of its own.
  ...otherTools('codemode', 'tool_search'),
}

/** pi drops a leading `@`, expands `~`, and takes a file's URL. */
function parsePath(path: string): string {
  const plain = path.replace(/^@/, '').replace(/^~(?=$|\/)/, homedir)
  return plain.startsWith('file:///') && URL.canParse(plain) ? fileURLToPath(plain) : plain
}
