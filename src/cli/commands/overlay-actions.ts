import { messageOf } from '../../core/errors.ts'
import { oneLine } from '../../core/text.ts'
import { installedAt } from '../../overlays/allowed.ts'
import {
  add,
  readAllInstalled,
  remove,
  requireInstalled,
  sourceOf,
  sync,
} from '../../overlays/install.ts'
import { installedNames } from '../../overlays/installed.ts'
import { inOrder, unmetNeeds } from '../../overlays/spec/order.ts'
import { refreshRefusals } from '../../runtime/runtime.ts'
import { redact } from '../../store/redact.ts'
import { currentHome, type Home } from '../../system/home.ts'
import type { ListOptions } from '../../terminal/limit.ts'
import { columns, paint, pretty, print, printJson, warn } from '../../terminal/output.ts'
import { printReview, reviewOf } from './allow/review.ts'
import { readSharedCode } from './allow/shared-code.ts'

export async function addOverlay(source: string, { name }: { name?: string }): Promise<void> {
  const home = currentHome()
  const overlay = await add(home, source, name)
  print(
    `Added ${overlay.identity}, with the digest ${overlay.tree.digest}.`,
    `It is off. Review it with \`belay allow ${overlay.identity}\`.`,
  )
  const { missing } = unmetNeeds(overlay, readAllInstalled(home))
  if (missing.length > 0) warn(`It requires ${missing.join(', ')}. Add and allow that too.`)
}

function whereaboutsOf(home: Home, name: string): { name: string; path: string; source: string } {
  return { name, path: installedAt(home, name), source: redact(sourceOf(home, name) ?? '') }
}

export function listOverlays({ json, limit }: ListOptions): void {
  const home = currentHome()
  const readable = inOrder(readAllInstalled(home)).map(({ identity, manifest: { priority } }) => {
    const { status, digest } = reviewOf(home, readSharedCode(home, identity))
    return { ...whereaboutsOf(home, identity), status, digest, priority }
  })
  const broken = installedNames(home)
    .filter((name) => !readable.some((each) => each.name === name))
    .map((name) => ({ ...whereaboutsOf(home, name), status: 'unreadable' }))
  const overlays = [...readable, ...broken].slice(0, limit)
  if (json) {
    printJson(overlays)
  } else if (overlays.length === 0) {
    print('There are no overlays. Add one with `belay overlay add`.')
  } else {
    print(
      ...columns(
        overlays.map(({ name, status, source }) => [
          paint('cyan', name),
          status,
          paint('dim', oneLine(pretty(source))),
        ]),
      ),
    )
  }
}

export function showOverlay(name: string, { json }: { json?: boolean }): void {
  const home = currentHome()
  const whereabouts = whereaboutsOf(home, requireInstalled(home, name))
  const review = reviewOf(home, readSharedCode(home, name))
  if (json) {
    printJson({ ...whereabouts, ...review })
  } else {
    printReview(review)
    print(
      `Source: ${oneLine(pretty(whereabouts.source))}`,
      `Installed in: ${pretty(whereabouts.path)}`,
    )
  }
}

export async function syncOverlays(names: string[]): Promise<void> {
  const home = currentHome()
  const identities =
    names.length > 0 ? names.map((name) => requireInstalled(home, name)) : installedNames(home)
  if (identities.length === 0) print('There are no overlays to update.')
  for (const identity of identities) {
    try {
      const { before } = await sync(home, identity)
      if (before === undefined) {
        print(`${identity} is up to date.`)
      } else {
        print(
          `${identity} is updated. Review it with \`belay allow ${identity}\`: until it is allowed it is off, and its guards refuse.`,
        )
      }
      if (before) print(paint('dim', `  What was there is kept for a week in ${pretty(before)}.`))
    } catch (error) {
      warn(`${identity} is left as it was. ${messageOf(error)}`)
      process.exitCode = 1
    }
  }
}

export async function removeOverlay(name: string): Promise<void> {
  const home = currentHome()
  const identity = requireInstalled(home, name)
  remove(home, identity)
  await refreshRefusals(home)
  print(`Removed ${identity}.`)
}
