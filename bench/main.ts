// `npm run bench [-- SUITE...]`: measures the build in dist/, and fails if a target is missed.
import { cpus } from 'node:os'
import { audit } from './audit.ts'
import { backfill, bulkImport } from './bulk.ts'
import { guard } from './guard.ts'
import { large, oneShot, transcript, warm } from './hooks.ts'
import { identity } from './identity.ts'
import { overlay } from './overlay.ts'
import { latency, silence } from './recall-prompts.ts'
import { ranking } from './recall-ranking.ts'
import { resident } from './resident.ts'
import { sync } from './sync.ts'
import { ui } from './ui.ts'

const SUITES: Record<string, () => Promise<void>> = {
  warm,
  'one-shot': oneShot,
  large,
  transcript,
  resident,
  guard,
  audit,
  ui,
  overlay,
  identity,
  ranking,
  silence,
  'prompt-latency': latency,
  import: bulkImport,
  backfill,
  sync,
}

// The suites that call the store in this process need what a CommonJS bundle would have.
Object.assign(globalThis, { __filename: import.meta.filename })

const named = process.argv.slice(2)
console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`)
for (const name of named.length > 0 ? named : Object.keys(SUITES)) {
  const suite = SUITES[name]
  if (!suite) throw new Error(`There is no suite ${name}. There are: ${Object.keys(SUITES)}`)
  await suite()
}
