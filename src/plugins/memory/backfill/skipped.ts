/** The paths that were passed over, by the reason. */
export class Skipped extends Map<string, string[]> {
  add(path: string, reason: string): void {
    const paths = this.get(reason) ?? []
    paths.push(path)
    this.set(reason, paths)
  }
}
