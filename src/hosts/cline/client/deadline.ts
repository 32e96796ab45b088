/** Cline gives a hook 3 s, and then goes on as if it had agreed. The rest is for a busy machine. */
export const HOOK_SECONDS = 2
/** It gives a message builder a minute, before each request to the model. */
export const BUILDER_SECONDS = 55

/** The result, or nothing if it is late. The work goes on either way. */
export function inTime<Result>(
  work: Promise<Result>,
  seconds = HOOK_SECONDS,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), seconds * 1000)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
