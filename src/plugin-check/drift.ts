import { finding, quoted } from './finding.ts'
import type { Checking } from './folder.ts'
import type { Pin, Pins } from './pins.ts'
import type { Surface } from './survey.ts'

/** Where the plugins differ from their pins. */
export function* checkDrift(surfaces: Surface[], pins: Pins): Checking {
  for (const surface of surfaces) {
    const pin = pins.get(surface.root)
    yield* checkDeclarations(surface, pin)
    yield* checkTriggers(surface, pin)
    yield* checkHashes(surface, pin)
  }
  const present = new Set(surfaces.flatMap(({ hashes }) => [...hashes.keys()]))
  for (const file of [...pins.values()].flatMap(({ files }) => [...files.keys()])) {
    if (!present.has(file)) yield finding('stale-pin', { file }, 'It is pinned, but no hook file.')
  }
}

function* checkDeclarations({ declarations }: Surface, pin: Pin | undefined): Checking {
  const carrier = pin?.manifest ?? declarations[0]?.file
  for (const location of declarations) {
    if (location.file !== carrier) {
      yield finding('wrong-manifest', location, `Only ${carrier} may declare this plugin's hooks.`)
    } else if (pin?.manifest === undefined) {
      yield finding('unpinned-manifest', location, 'It declares hooks, and no pin allows that.')
    }
  }
}

function* checkTriggers({ triggers }: Surface, pin: Pin | undefined): Checking {
  for (const { event, matcher, eventSpot, location } of triggers) {
    const matchers = pin?.events.get(event)
    if (!matchers) {
      yield finding('unpinned-event', eventSpot, `The event ${quoted(event)} is not pinned.`)
    } else if (!matchers.has(matcher)) {
      const message = `The matcher ${quoted(matcher)} is not pinned for ${quoted(event)}.`
      yield finding('unpinned-matcher', location, message)
    }
  }
}

function* checkHashes({ hashes }: Surface, pin: Pin | undefined): Checking {
  for (const [file, hash] of hashes) {
    const pinned = pin?.files.get(file)
    if (pinned === undefined) {
      yield finding('unpinned-file', { file }, 'This hook file is not pinned.')
    } else if (pinned !== hash) {
      yield finding('changed-file', { file }, `Its SHA-256 is ${hash}, not the pinned one.`)
    }
  }
}
