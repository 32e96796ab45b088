import type { VNode } from 'preact'
import type { Active } from '../../shapes.ts'
import { Badge } from '../parts.tsx'

const STATES: Record<Active['state'], { label: string; tone?: string }> = {
  permission: { label: 'Needs permission', tone: 'warn' },
  question: { label: 'Has a question', tone: 'warn' },
  working: { label: 'Working', tone: 'good beating' },
  finished: { label: 'Your turn', tone: 'note' },
  'rate-limit': { label: 'Hit a rate limit', tone: 'bad' },
  interrupted: { label: 'Cut off' },
}

export function isAsking({ state }: Active): boolean {
  return state === 'permission' || state === 'question'
}

export function StateBadge({ state }: Pick<Active, 'state'>): VNode {
  const { label, tone } = STATES[state]
  return <Badge tone={tone}>{label}</Badge>
}
