/** Milliseconds that only go forward. `performance.now` would load a module first. */
export function now(): number {
  const [seconds, nanoseconds] = process.hrtime()
  return seconds * 1e3 + nanoseconds / 1e6
}
