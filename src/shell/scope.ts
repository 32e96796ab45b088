import { posix } from 'node:path'
import { join, unknown, type Value } from './value.ts'

/** Past this many, the variable set longest ago becomes unknown. */
const MAX_VARIABLES = 64
const MAX_PATH_LENGTH = 4096

interface Variable {
  /** One value, or the elements of an array. */
  items: readonly Value[]
  text: string
  isExported: boolean
}

/** What one shell process knows. Its collections are replaced, never changed, so forks share them. */
export class Scope {
  cwd: string | undefined
  home: string | undefined
  /** `$0`, `$1` and so on, where they are known. */
  positional: readonly Value[] | undefined
  /** The folders that `popd` goes back to. */
  pushed: readonly (string | undefined)[] = []
  previousCwd: string | undefined
  private variables: ReadonlyMap<string, Variable> = new Map()
  private snapshot: Record<string, string> | undefined

  constructor(cwd?: string, home?: string) {
    this.cwd = cwd
    this.home = home
  }

  /** A subshell. */
  fork(): Scope {
    return Object.assign(new Scope(), this)
  }

  /** A new shell, which sees only what is exported. */
  spawn(): Scope {
    const child = new Scope(this.cwd, this.home)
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
    if (/^\d+$/.test(name)) return this.positional?.slice(Number(name), Number(name) + 1)
    const items = this.variables.get(name)?.items
    if (items) return items
    const text = this.preset(name)
    return text === undefined ? undefined : [{ text }]
  }

  set(name: string, items: readonly Value[], { isExported = false } = {}): void {
    const variables = new Map(this.variables)
    const wasExported = variables.get(name)?.isExported ?? false
    variables.delete(name)
    variables.set(name, { items, text: join(items).text, isExported: isExported || wasExported })
    const [oldest = name] = variables.keys()
    if (variables.size > MAX_VARIABLES) variables.delete(oldest)
    this.variables = variables
    this.snapshot = undefined
  }

  forget(name: string): void {
    this.set(name, [unknown(`$${name}`)])
  }

  changeFolder(folder: Value): void {
    const { text, isUnknown, isGlob } = folder
    const base = text.startsWith('/') ? '/' : this.cwd
    const isKnown = base !== undefined && base.length < MAX_PATH_LENGTH && !isUnknown && !isGlob
    this.moveTo(isKnown ? posix.resolve(base, text) : undefined)
  }

  moveTo(cwd: string | undefined): void {
    this.previousCwd = this.cwd
    this.cwd = cwd
  }

  /** Keeps only what also holds after another branch, since either may have run. */
  merge(other: Scope): void {
    if (this.cwd !== other.cwd) this.cwd = undefined
    if (this.variables === other.variables) return
    for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
      const [ours, theirs] = [this.get(name), other.get(name)]
      if (ours === theirs) continue
      // A value that only one branch gives is the best evidence of what the variable holds.
      if (!ours && theirs) this.set(name, theirs)
      else if (ours && theirs && join(ours).text !== join(theirs).text) this.forget(name)
    }
  }

  private preset(name: string): string | undefined {
    if (name === 'HOME') return this.home
    if (name === 'PWD') return this.cwd
    if (name === 'OLDPWD') return this.previousCwd
    return name === 'TMPDIR' ? '/tmp' : undefined
  }
}
