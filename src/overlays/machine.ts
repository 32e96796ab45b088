import { accessSync, constants } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Config } from '../config/index.ts'
import type { Capabilities } from '../core/host.ts'
import type { Hashes } from '../trust/tree.ts'
import type { MachineFacts, Support } from './spec/plan.ts'
import type { Interpreter } from './spec/vocabulary.ts'

const isWindows = process.platform === 'win32'

/** The program's names, and what comes before the script. */
const INTERPRETERS: Record<Exclude<Interpreter, 'node'>, { names: string[]; flags?: string[] }> = {
  python: { names: isWindows ? ['python.exe', 'py.exe'] : ['python3'] },
  powershell: {
    names: ['pwsh', 'pwsh.exe'],
    flags: ['-NoLogo', '-NoProfile', '-NonInteractive', '-File'],
  },
  bash: { names: ['bash', 'bash.exe'] },
  sh: { names: ['sh', 'sh.exe'] },
}

/** How to start a script, with the interpreter from this PATH and from nowhere else. */
export function commandOf(
  interpreter: Interpreter,
  path: string,
): [string, ...string[]] | undefined {
  if (interpreter === 'node') return [process.execPath]
  const { names, flags = [] } = INTERPRETERS[interpreter]
  const program = findProgram(names, path)
  return program ? [program, ...flags] : undefined
}

export function findProgram(names: readonly string[], path: string): string | undefined {
  const folders = path.split(delimiter).filter(Boolean)
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(isRunnable)
}

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}

export function factsOf(files: Hashes, path: string, { overlays }: Config): MachineFacts {
  return {
    isWindows,
    hasFile: (file) => files.has(file),
    hasInterpreter: (interpreter) => commandOf(interpreter, path) !== undefined,
    timeout: overlays.timeout,
  }
}

export function supportOn(capabilities: Capabilities): Support {
  return (event) => {
    // `belay launch` fires it, whatever the host.
    if (event === 'pre-env') return 'fires'
    const capability = capabilities[event]
    if (!capability) return 'never'
    return capability.isPartial ? 'partial' : 'fires'
  }
}
