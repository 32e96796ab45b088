import { UserError } from '../core/errors.ts'
import { HOSTS } from '../hosts/index.ts'

/** Some consent is the user's alone. This stops an agent's accident, and not its intent. */
export function refuseInsideAgent(command: string): void {
  for (const { title, install } of HOSTS) {
    const mark = install.shellVariables.find((name) => process.env[name])
    if (!mark) continue
    throw new UserError(
      `This is a ${title} session (${mark} is set). Run \`belay ${command}\` in a terminal of your own.`,
    )
  }
}
