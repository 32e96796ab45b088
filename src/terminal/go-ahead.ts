import { UserError } from '../core/errors.ts'
import type { Choice } from './ask.ts'

/** Asks whether to carry out the plan just shown. `accepting` lists the ways to say yes. */
export async function askToGoAhead(
  accepting: Choice[] = [{ value: 'yes', label: 'Yes' }],
): Promise<string | undefined> {
  if (!process.stdin.isTTY) {
    throw new UserError('There is no terminal to ask at. Add --yes to accept the plan above.')
  }
  const { choose } = await import('./ask.ts')
  return await choose('Go ahead?', [...accepting, { value: 'no', label: 'No' }])
}
