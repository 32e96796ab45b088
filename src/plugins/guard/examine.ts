import { homedir } from 'node:os'
import { messageOf } from '../../core/errors.ts'
import type { HookEvent } from '../../core/events.ts'
import { clip, oneLine } from '../../core/text.ts'
import { redact } from '../../store/redact.ts'
import type { BuiltinContext } from '../builtin.ts'
import { type Finding, judge } from './judge.ts'
import type { GuardSettings } from './settings.ts'

const LONGEST_LOSS = 1200

/** Why a call must be stopped. It has no finding if the call could not be checked. */
export interface Objection {
  reason: string
  finding?: Finding
}

export async function examine(
  { tool, cwd, worktree }: HookEvent<'pre-tool'>,
  { home, settings, off }: Pick<BuiltinContext<GuardSettings>, 'home' | 'settings' | 'off'>,
): Promise<Objection | undefined> {
  const rulesOff = settings.off.map((id) => (id.startsWith('guard.') ? id : `guard.${id}`))
  try {
    const { commands } = tool
    const context = { tool, commands, cwd, worktree, userHome: homedir(), belay: home, settings }
    const finding = await judge(context, [...off, ...rulesOff])
    return finding && { finding, reason: describeFinding(finding) }
  } catch (error) {
    return { reason: `This call could not be checked: ${sentence(messageOf(error))}` }
  }
}

function describeFinding({ rule, loss }: Finding): string {
  return `${sentence(loss)} ${sentence(rule.instead)} (Rule ${rule.id}.)`
}

/** A loss quotes file names and commit subjects, which are anybody's text. */
function sentence(text: string): string {
  return clip(oneLine(redact(text)), LONGEST_LOSS).replace(/(?<![.…])$/, '.')
}
