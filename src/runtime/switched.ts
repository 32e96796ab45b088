import { messageOf } from '../core/errors.ts'
import { switchedOff, type Whereabouts } from '../projects/switches.ts'
import type { Home } from '../system/home.ts'
import type { Request } from './request.ts'

/** The plugins that are off for a request in these projects. */
export function switchesFor(
  home: Home,
  where: Whereabouts,
  { env }: Request,
): { off: string[]; warnings: string[] } {
  try {
    return { off: switchedOff(home, where, env.BELAY_OFF), warnings: [] }
  } catch (error) {
    // The user may have opted out, so nothing is recorded until the file is mended.
    const asked = env.BELAY_OFF?.split(',') ?? []
    return { off: [...asked, 'memory', 'audit'], warnings: [messageOf(error)] }
  }
}
