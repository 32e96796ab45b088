const MAX_NESTING = 100

/** A position in some code. Its patterns must be sticky. */
export class Scanner {
  readonly code: string
  position = 0
  private nesting = 0

  constructor(code: string) {
    this.code = code
  }

  get isDone(): boolean {
    return this.position >= this.code.length
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.position
    return pattern.test(this.code)
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.position
    const match = pattern.exec(this.code) ?? undefined
    if (match) this.position = pattern.lastIndex
    return match
  }

  nested<Result>(read: () => Result): Result {
    if (++this.nesting > MAX_NESTING) throw new RangeError('The code is too deeply nested.')
    const result = read()
    this.nesting--
    return result
  }
}
