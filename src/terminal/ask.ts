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

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY)
}

/** The default is no. */
export async function confirm(question: string): Promise<boolean> {
  const answer = await choose(question, [
    { value: 'no', label: 'No' },
    { value: 'yes', label: 'Yes' },
  ])
  return answer === 'yes'
}
