/** Cline gives a hook 3 s, and then goes on as if it had agreed. The rest is for a busy machine. */
export const DEADLINE_SECONDS = 2

/** The result, or nothing if it is late. The work goes on either way. */
export function inTime<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), DEADLINE_SECONDS * 1000)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
