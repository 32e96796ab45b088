import { messageOf } from '../core/errors.ts'
import type { Environment } from '../core/host.ts'
import { type SwitchScope, switchedOff } from '../projects/switches.ts'
import type { Home } from '../system/home.ts'

export function readSwitches(
  home: Home,
  env: Environment = {},
  where: SwitchScope = {},
): { off: string[]; problem?: string } {
  try {
    return { off: switchedOff(home, where, env.BELAY_OFF) }
  } catch (error) {
    // The user may have opted out, so nothing is recorded until the file is mended.
    const asked = env.BELAY_OFF?.split(',') ?? []
    return { off: [...asked, 'memory', 'audit'], problem: messageOf(error) }
  }
}
