import { readFlag, writeFlag } from '../../../config/flags.ts'
import { currentHome } from '../../../system/home.ts'
import { print } from '../../../terminal/output.ts'
import { refuseInsideAgent } from '../../../terminal/own-terminal.ts'
import { CAPTURE } from '../settings.ts'

export function capture(choice: 'on' | 'off' | undefined): void {
  const home = currentHome()
  if (choice === 'on') refuseInsideAgent('memory capture on')
  if (choice) writeFlag(home, CAPTURE, choice === 'on')
  print(
    readFlag(home, CAPTURE) === true
      ? 'Finished turns are remembered, redacted, on this machine.'
      : 'Finished turns are not remembered.',
  )
}
