import { closeSync, openSync, readSync, writeSync } from 'node:fs'
import { UserError } from '../../../core/errors.ts'
import { GROUPS, projectKey } from '../../../imported-hooks/hook.ts'
import { overlayAllowanceKey } from '../../../overlays/allowed.ts'
import { requireInstalled } from '../../../overlays/install.ts'
import { refreshRefusals } from '../../../runtime/runtime.ts'
import { currentHome, type Home } from '../../../system/home.ts'
import { currentPlace } from '../../../terminal/command.ts'
import { paint, print, printJson } from '../../../terminal/output.ts'
import { refuseInsideAgent } from '../../../terminal/own-terminal.ts'
import { currentProjectId } from '../../../terminal/project.ts'
import { loadAllowances, setAllowance } from '../../../trust/allowances.ts'
import { projectAllowanceKey } from '../../../trust/project.ts'
import { snapshotOf, sweepSnapshots, writeTree } from '../../../trust/snapshots.ts'
import { sameDigest } from '../../../trust/tree.ts'
import { printReview, reviewOf } from './review.ts'
import { readSharedCode } from './shared-code.ts'

export interface AllowOptions {
  digest?: string
  prompt: boolean
  json?: boolean
}

export async function allow(
  name: string | undefined,
  { digest, prompt, json }: AllowOptions,
): Promise<void> {
  const home = currentHome()
  const usage = name ? `allow ${name}` : 'allow'
  if (digest !== undefined) {
    refuseInsideAgent(usage)
  } else if (!prompt) {
    throw new UserError(`--no-prompt needs the --digest that \`belay ${usage}\` shows.`)
  }
  // Registers the checkout, so that no other at this path can come to hold its allowance.
  if (name === undefined || name === GROUPS.project) await currentProjectId()
  const code = readSharedCode(home, name)
  const review = reviewOf(home, code)
  if (json) printJson(review)
  else if (prompt) printReview(review)
  if (digest === undefined) {
    if (!json && review.status !== 'allowed') {
      print(`Read it, then allow it with: belay ${usage} --digest ${review.digest}`)
    }
    return
  }

  const { tree, key, summary } = code
  if (!sameDigest(digest, tree.digest)) {
    throw new UserError(
      'That is not the digest of the files as they are now. Nothing was allowed. Read them again.',
    )
  }
  if (prompt && !confirmAtTerminal('Allow it? [y/N] ')) throw new UserError('Nothing was allowed.')
  writeTree(snapshotOf(home, tree.digest), tree)
  setAllowance(home, key, { digest: tree.digest, hashes: tree.hashes, summary })
  sweepSnapshots(home)
  await refreshRefusals(home)
  if (!json) print(paint('green', `${review.title}: allowed, from the next event on.`))
}

export async function revoke(name: string | undefined): Promise<void> {
  const home = currentHome()
  const keys = keysOf(home, name).filter((key) => loadAllowances(home).has(key))
  if (keys.length === 0) return print('It was not allowed.')
  for (const key of keys) setAllowance(home, key, undefined)
  await refreshRefusals(home)
  print('Revoked. It no longer runs.')
}

/** Without a name, all of this project's hooks. */
function keysOf(home: Home, name: string | undefined): string[] {
  if (name === GROUPS.project) return [projectKey(home, currentPlace())]
  if (name !== undefined) return [overlayAllowanceKey(requireInstalled(home, name))]
  return [projectAllowanceKey(home, currentPlace()), projectKey(home, currentPlace())]
}

/** At the terminal itself, so that a piped "y" is no answer. */
function confirmAtTerminal(question: string): boolean {
  let terminal: number
  try {
    terminal = openSync(process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty', 'r')
  } catch {
    throw new UserError(
      'There is no terminal to ask at. In a set-up script of your own, add --no-prompt.',
    )
  }
  writeSync(process.stderr.fd, question)
  const line = Buffer.alloc(100)
  const answer = line.toString('utf8', 0, readSync(terminal, line))
  closeSync(terminal)
  return /^y(es)?$/i.test(answer.trim())
}
