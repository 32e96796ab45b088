import { askToGoAhead } from '../../terminal/go-ahead.ts'

/** What the user may accept the plan without. */
export type Extra = 'capture' | 'approval'

const WITHOUT: Record<Extra, string> = {
  capture: 'Yes, but remember only what I or an agent save',
  approval: "Yes, but let agents ask before they use Belay's tools",
}

/** Asks one question. Returns the extras that the user declined, or nothing for a no. */
export async function askAboutPlan(offered: readonly Extra[]): Promise<Extra[] | undefined> {
  const all = offered.includes('capture')
    ? { label: 'Yes, and remember finished turns', hint: 'redacted, on this machine' }
    : { label: 'Yes' }
  const ways = [
    { ...all, declined: [] },
    ...offered.map((extra) => ({ label: WITHOUT[extra], declined: [extra] })),
    ...(offered.length > 1
      ? [{ label: 'Yes, but with both of those limits', declined: [...offered] }]
      : []),
  ]
  const answer = await askToGoAhead(ways.map((way) => ({ ...way, value: way.label })))
  return ways.find(({ label }) => label === answer)?.declined
}
