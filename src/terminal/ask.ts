import { isCancel, select } from '@clack/prompts'

export interface Choice {
  value: string
  label: string
  hint?: string
}

/** The chosen value, or nothing if the user backs out. */
export async function choose(message: string, options: Choice[]): Promise<string | undefined> {
  const answer = await select({ message, options })
  return isCancel(answer) ? undefined : String(answer)
}
