import { type PathRules, resolvePath } from '../system/path-rules.ts'
import { approximate, join, unknown, type Value } from './value.ts'

/** Past this many, the variable set longest ago becomes approximate. */
const MAX_VARIABLES = 256
const MAX_PATH_LENGTH = 4096

/** What is known of the machine that a shell runs on. */
export interface Machine {
  paths: PathRules
  home?: string
  tmpdir?: string
}

interface FolderStack {
  top: string | undefined
  rest?: FolderStack
}

interface Variable {
  /** One value, or the elements of an array. */
  items: readonly Value[]
  text: string
  isExported: boolean
}

/** What one shell process knows. Its collections are replaced, never changed, so forks share them. */
export class Scope {
  readonly machine: Machine
  cwd: string | undefined
  /** A limit of the analysis hides where this shell is. */
  isApproximate = false
  /** `$0`, `$1` and so on, where they are known. */
  positional: readonly Value[] | undefined
  /** The folders that `popd` goes back to. */
  pushed: FolderStack | undefined
  previousCwd: string | undefined
  /** The position of the latest command that has succeeded if the shell gets this far. */
  succeeded: number | undefined
  /** As after `set -e`. */
  exitsOnError = false
  /** A script file has come to an `exit` that is certain. */
  hasEnded = false
  private hasMoved = false
  /** The names of the variables that were dropped. Forks add to the same set. */
  private dropped = new Set<string>()
  private variables: ReadonlyMap<string, Variable> = new Map()
  private snapshot: Record<string, string> | undefined

  constructor(machine: Machine, cwd?: string) {
    this.machine = machine
    this.cwd = cwd
  }

  /** A subshell. */
  fork(): Scope {
    return Object.assign(new Scope(this.machine), this)
  }

  /** A new shell, which sees only what is exported. */
  spawn(): Scope {
    const child = new Scope(this.machine, this.cwd)
    child.isApproximate = this.isApproximate
    child.succeeded = this.succeeded
    child.dropped = this.dropped
    child.variables = new Map([...this.variables].filter(([, { isExported }]) => isExported))
    return child
  }

  get env(): Record<string, string> {
    if (this.snapshot) return this.snapshot
    // Without a prototype it is a plain hash table, which is far cheaper to fill.
    const env: Record<string, string> = Object.create(null)
    for (const [name, { text }] of this.variables) env[name] = text
    this.snapshot = env
    return env
  }

  get(name: string): readonly Value[] | undefined {
    if (name === '@' || name === '*') return this.positional?.slice(1)
    if (name === '#') return this.positional && [{ text: String(this.positional.length - 1) }]
    if (/^\d+$/.test(name)) return this.positional?.slice(Number(name), Number(name) + 1)
    const items = this.variables.get(name)?.items
    if (items) return items
    if (this.dropped.has(name)) return [approximate(`$${name}`)]
    const text = this.preset(name)
    return text === undefined ? undefined : [{ text }]
  }

  set(name: string, items: readonly Value[], { isExported = false } = {}): void {
    const variables = new Map(this.variables)
    const wasExported = variables.get(name)?.isExported ?? false
    variables.delete(name)
    variables.set(name, { items, text: join(items).text, isExported: isExported || wasExported })
    const [oldest = name] = variables.keys()
    if (variables.size > MAX_VARIABLES) {
      variables.delete(oldest)
      this.dropped.add(oldest)
    }
    this.variables = variables
    this.snapshot = undefined
  }

  forget(name: string): void {
    this.set(name, [unknown(`$${name}`)])
  }

  /** After code that was only read roughly, in `inner`. */
  forgetChangesOf(inner: Scope): void {
    for (const name of inner.variables.keys()) {
      if (!this.get(name)?.[0]?.isApproximate) this.set(name, [approximate(`$${name}`)])
    }
    for (const name of inner.dropped) this.dropped.add(name)
    if (inner.hasMoved) this.changeFolder(approximate('$PWD'))
  }

  /** Nothing for a relative path while the folder is unknown. */
  resolve(path: string): string | undefined {
    const { paths } = this.machine
    const base = paths.toPosix(path).startsWith('/') ? '/' : this.cwd
    return base && resolvePath(paths, base, path)
  }

  changeFolder({ text, isUnknown, isGlob, isApproximate }: Value): void {
    const folder = isUnknown || isGlob ? undefined : this.resolve(text)
    const isTooLong = folder !== undefined && folder.length > MAX_PATH_LENGTH
    if (isApproximate || isTooLong) this.isApproximate = true
    this.moveTo(isTooLong ? undefined : folder)
  }

  moveTo(cwd: string | undefined): void {
    this.hasMoved = true
    this.previousCwd = this.cwd
    this.cwd = cwd
  }

  /** Keeps only what also holds after another branch, since either may have run. */
  merge(other: Scope): void {
    if (this.cwd !== other.cwd) this.cwd = undefined
    this.hasMoved ||= other.hasMoved
    this.isApproximate ||= other.isApproximate
    if (this.variables === other.variables) return
    for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
      const [ours, theirs] = [this.get(name), other.get(name)]
      if (ours === theirs) continue
      // A value that only one branch gives is the best evidence of what the variable holds.
      if (theirs && (!ours || join(theirs).isApproximate)) this.set(name, theirs)
      else if (ours && join(ours).isApproximate) continue
      else if (ours && theirs && join(ours).text !== join(theirs).text) this.forget(name)
    }
  }

  private preset(name: string): string | undefined {
    if (name === 'HOME') return this.machine.home
    if (name === 'PWD') return this.cwd
    if (name === 'OLDPWD') return this.previousCwd
    return name === 'TMPDIR' ? this.machine.tmpdir || '/tmp' : undefined
  }
}
