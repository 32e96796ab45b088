import { homedir } from 'node:os'
import type { Config } from '../../config/index.ts'
import type { HookEvent } from '../../core/events.ts'
import { clip, oneLine } from '../../core/text.ts'
import { redactPatterns } from '../../store/secret-patterns.ts'
import type { Builtin, BuiltinContext } from '../builtin.ts'
import { type Finding, judge } from './judge.ts'
import { codeOf, usePass } from './passes.ts'

const LONGEST_LOSS = 1200

export const guard: Builtin = {
  name: 'guard',
  needs: [{ event: 'pre-tool', effect: 'ask', to: 'ask you, so it denies' }],
  hooks: {
    async 'pre-tool'(event, context) {
      const finding = await examine(event, context)
      if (!finding || usePass(context.state.user, event)) return
      const words = describeFinding(finding)
      if (event.attended && context.effects.includes('ask'))
        return { decision: 'ask', reason: words }
      const how = `If it is really meant, ask the user to run \`belay pass ${codeOf(event)}\` in their own terminal, then repeat it exactly.`
      return { decision: 'deny', reason: `${words} ${how}` }
    },
  },
}

export function examine(
  { tool, cwd, worktree }: HookEvent<'pre-tool'>,
  { home, config, off, report }: Pick<BuiltinContext, 'home' | 'config' | 'off' | 'report'>,
): Promise<Finding | undefined> {
  const { commands } = tool
  const scene = {
    tool,
    commands,
    cwd,
    worktree,
    userHome: homedir(),
    belay: home,
    settings: config.guard,
  }
  return judge(scene, { off: [...off, ...rulesOff(config)], report })
}

function rulesOff({ guard }: Config): string[] {
  return guard.off.map((id) => (id.startsWith('guard.') ? id : `guard.${id}`))
}

/** A loss quotes file names and commit subjects, which are anybody's text. */
export function describeFinding({ rule, loss }: Finding): string {
  const sentence = (text: string): string => text.replace(/(?<![.…])$/, '.')
  return `${sentence(clip(oneLine(redactPatterns(loss)), LONGEST_LOSS))} ${sentence(rule.instead)} (Rule ${rule.id}.)`
}
