// The names defined by the Agent Overlay Specification, edition 0.1.0-draft.
import type { Effect } from '../../core/answers.ts'

export const MANIFEST_FILES: readonly string[] = ['OVERLAY.md', 'overlay.cfg']

interface EventRules {
  /** Whether a root `hook.<ext>` gets it. Events that carry the user's content must be declared. */
  isDefault: boolean
  /** Its payload's keys, after `event`, `harness` and `cwd`. */
  keys: readonly string[]
  may: readonly Effect[]
}

/** In the specification's order. */
export const EVENTS = {
  'pre-env': { isDefault: true, keys: [], may: ['env'] },
  'session-start': { isDefault: true, keys: ['session', 'reason'], may: ['context', 'env'] },
  'session-end': { isDefault: true, keys: ['session'], may: [] },
  prompt: { isDefault: false, keys: ['session', 'prompt'], may: ['context', 'env', 'block'] },
  'turn-end': { isDefault: true, keys: ['session'], may: [] },
  cd: { isDefault: true, keys: ['session', 'previous'], may: ['env'] },
  'pre-compact': { isDefault: true, keys: ['session', 'trigger'], may: ['context', 'block'] },
  'pre-tool': {
    isDefault: false,
    keys: ['session', 'tool'],
    may: ['context', 'env', 'deny', 'ask'],
  },
  'post-tool': { isDefault: false, keys: ['session', 'tool', 'status'], may: ['context'] },
} as const satisfies Record<string, EventRules>

export type OverlayEvent = keyof typeof EVENTS
export const OVERLAY_EVENTS = Object.keys(EVENTS) as OverlayEvent[]

export function isOverlayEvent(name: string): name is OverlayEvent {
  return Object.hasOwn(EVENTS, name)
}

export type Interpreter = 'python' | 'node' | 'powershell' | 'bash' | 'sh'

interface Runtime {
  extension: string
  interpreter: Interpreter
  /** For a root `hook.<ext>`: whether it is only for Windows, or never. */
  windows?: boolean
}

/** In order of preference. */
export const RUNTIMES: readonly Runtime[] = [
  { extension: '.py', interpreter: 'python' },
  { extension: '.js', interpreter: 'node' },
  { extension: '.mjs', interpreter: 'node' },
  { extension: '.cjs', interpreter: 'node' },
  { extension: '.ps1', interpreter: 'powershell', windows: true },
  { extension: '.bash', interpreter: 'bash', windows: false },
  { extension: '.sh', interpreter: 'sh', windows: false },
]

export function interpreterOf(script: string): Interpreter | undefined {
  return RUNTIMES.find(({ extension }) => script.endsWith(extension))?.interpreter
}

export function isSettable(variable: string): boolean {
  return /^[A-Za-z_]\w*$/.test(variable) && !/^AOS_|_OVERLAY_(ROOT|STATE)$/i.test(variable)
}

const OVERLAY_NAME = /^[A-Za-z]([\w.-]*[A-Za-z0-9])?$/
const RESERVED_NAME = /^(default|overlay|system|user|project|project-root)$/
const DEVICE_NAME = /^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)/i

/** An overlay's name in normal form, or nothing if it is not valid. */
export function identityOf(name: string): string | undefined {
  const normal = name.toLowerCase().replace(/[_.]/g, '-')
  const isValid = OVERLAY_NAME.test(name) && !RESERVED_NAME.test(normal) && !DEVICE_NAME.test(name)
  return isValid ? normal : undefined
}
