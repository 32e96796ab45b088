// `npm run bench [-- SUITE...]`: measures the build in dist/, and fails if a target is missed.
import { cpus } from 'node:os'
import { audit } from './audit.ts'
import { builtPlugin } from './built-plugin.ts'
import { backfill, bulkImport } from './bulk.ts'
import { checkpoints } from './checkpoints.ts'
import { guard } from './guard.ts'
import { guardReplay } from './guard-replay.ts'
import { guardScale } from './guard-scale.ts'
import { large, oneShot, transcript, warm } from './hooks.ts'
import { identity } from './identity.ts'
import { overlay } from './overlay.ts'
import { realCalls } from './real-calls.ts'
import { forgetting } from './recall-forgetting.ts'
import { histories } from './recall-histories.ts'
import { latency, silence } from './recall-prompts.ts'
import { ranking } from './recall-ranking.ts'
import { resident } from './resident.ts'
import { rules } from './rules.ts'
import { secrets } from './secrets.ts'
import { soak } from './soak.ts'
import { empty, full } from './survey.ts'
import { sync } from './sync.ts'

const SUITES: Record<string, () => Promise<void>> = {
  'real-calls': realCalls,
  warm,
  'one-shot': oneShot,
  large,
  transcript,
  resident,
  guard,
  'guard-replay': guardReplay,
  'guard-scale': guardScale,
  rules,
  checkpoints,
  audit,
  secrets,
  'empty-store': empty,
  'large-store': full,
  overlay,
  'built-plugin': builtPlugin,
  identity,
  ranking,
  silence,
  histories,
  forgetting,
  'prompt-latency': latency,
  import: bulkImport,
  backfill,
  sync,
  soak,
}

/** These take too long to run unasked. */
const ONLY_WHEN_NAMED = ['soak']

// The suites that call the store in this process need what a CommonJS bundle would have.
Object.assign(globalThis, { __filename: import.meta.filename })

const named = process.argv.slice(2)
console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`)
const usual = Object.keys(SUITES).filter((name) => !ONLY_WHEN_NAMED.includes(name))
for (const name of named.length > 0 ? named : usual) {
  const suite = SUITES[name]
  if (!suite) throw new Error(`There is no suite ${name}. There are: ${Object.keys(SUITES)}`)
  await suite()
}
