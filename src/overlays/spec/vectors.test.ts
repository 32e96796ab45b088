// The specification's own test vectors, which are not ours to ship.
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { dispatch } from '../../core/dispatch.ts'
import { linesOf, readTree, sameDigest, treeOf } from '../../trust/tree.ts'
import { readDocument } from './document.ts'
import { sensitiveIn, sessionEnvironment } from './environment.ts'
import { validate } from './manifest.ts'
import { inOrder } from './order.ts'
import { answerOf } from './output.ts'
import { payloadKeys, payloadOf } from './payload.ts'
import { activationReports, isMatch, planHooks } from './plan.ts'
import { parseStrictJson } from './strict-json.ts'
import { EVENTS } from './vocabulary.ts'

const folder = join(process.env.BELAY_DATA ?? '', 'aos')
const hasData = existsSync(folder)
const casesOf = (file, parse = JSON.parse) =>
  hasData ? parse(readFileSync(join(folder, file), 'utf8')).cases : []
const hookCases = (prefix) =>
  casesOf('hooks_268fbe4.json').filter(({ id }) => id.startsWith(prefix))

const LIMITS = { max_output: 65_536, max_payload: 1_048_576 }
const contentsOf = (texts) =>
  new Map(Object.entries(texts).map(([path, text]) => [path, Buffer.from(text)]))
const manifestOf = (data) => validate(parseStrictJson(JSON.stringify(data))).manifest

function answerTo(event, run, limits) {
  const text =
    run.stdout_parts?.map(([part, times]) => part.repeat(times)).join('') ?? run.stdout ?? ''
  const stdout = run.stdout_base64 ? Buffer.from(run.stdout_base64, 'base64') : Buffer.from(text)
  const ran = {
    stdout,
    exit: run.exit ?? 0,
    timedOut: run.timed_out,
    notRun: run.not_run,
    payloadSize: run.payload_size,
  }
  return answerOf(event, run.sets ?? [], ran, { ...LIMITS, ...limits })
}

async function outcomeOf({ event, runs, applies, limits, os }) {
  let clock = 0
  const steps = runs.map((run) => ({
    source: run.source,
    may: EVENTS[event].may,
    onFailure: run.on_failure,
    run() {
      clock += (run.seconds ?? 0) * 1000
      return answerTo(event, run, limits)
    },
  }))
  const outcome = await dispatch(event, steps, {
    applies: applies ?? [...EVENTS[event].may, 'refuse'],
    now: () => clock,
    eventTimeout: limits?.event_timeout,
    foldsCase: os === 'windows',
  })
  const reports = outcome.reports.map(({ id, source, cause, effect }) =>
    [id, source, event, cause ?? effect].filter(Boolean),
  )
  const sensitive = sensitiveIn(outcome.env).map((name) => ['env-sensitive', name])
  return { ...outcome, reports, sensitive: sensitive.sort() }
}

describe.skipIf(!hasData)('the vectors of the overlay specification', () => {
  test('are all here', () => {
    const files = ['hooks_268fbe4', 'hooks_validation', 'hooks_compose', 'digest']
    expect(files.map((file) => casesOf(`${file}.json`).length)).toEqual([160, 42, 10, 20])
    expect(['plan-', 'payload-', 'output-', 'event-', 'match-'].flatMap(hookCases)).toHaveLength(
      160,
    )
  })

  test.each(hookCases('plan-'))('$id', ({ manifest: given, facts, expect: expected }) => {
    const files = Array.isArray(facts.files) ? facts.files : Object.keys(facts.files)
    const document = given
      ? parseStrictJson(JSON.stringify(given))
      : readDocument(contentsOf(facts.files))
    const { manifest, issues } = validate(document, files)
    const plan = planHooks(manifest, {
      isWindows: facts.os === 'windows',
      hasFile: (path) => files.includes(path),
      hasInterpreter: (name) => facts.interpreters?.includes(name) ?? true,
      timeout: facts.limits?.timeout ?? 60,
    })
    const digest = facts.tree ? treeOf(contentsOf(facts.tree)).digest : facts.digest
    const isAllowed = facts.scope === 'user' || sameDigest(digest, facts.allowed)
    const support = (event) => {
      if (facts.fires && !facts.fires.includes(event)) return 'never'
      return facts.partial?.includes(event) ? 'partial' : 'fires'
    }
    const reports = activationReports(plan, isAllowed, facts.scope ? '' : facts.identity, support)
    const firing = plan.hooks.filter(({ event }) => isAllowed && support(event) !== 'never')
    expect({
      hooks: plan.hooks.map(
        ({ onFailure, path = null, interpreter = null, match = null, ...hook }) => {
          return {
            ...hook,
            path,
            interpreter,
            match,
            on_failure: onFailure,
            payload: payloadKeys(hook.event),
          }
        },
      ),
      on: isAllowed && plan.hooks.length > 0,
      activates: isAllowed || !plan.hooks.some(({ onFailure }) => onFailure === 'refuse'),
      needs: [...new Set(plan.hooks.flatMap(({ interpreter }) => interpreter ?? []))].sort(),
      reports: reports.filter(([id]) => id.startsWith('hook-')).sort(),
      non_defaults: [
        ...firing.map(({ event }) => ['hook', event]),
        ...reports.filter(([id]) => id === 'script-not-run'),
      ].sort(),
      issues,
    }).toEqual(expected)
  })

  test.each(hookCases('payload-'))('$id', ({ event, known, expect: expected }) => {
    expect(JSON.parse(payloadOf(event, known))).toEqual(expected)
  })

  test.each(hookCases('output-'))('$id', ({ event, run, limits, expect: { output, failed } }) => {
    if (failed) {
      expect(() => answerTo(event, run, limits)).toThrow(expect.objectContaining({ cause: failed }))
    } else {
      expect(answerTo(event, run, limits)).toEqual(output)
    }
  })

  test.each(hookCases('event-'))('$id', async (vector) => {
    const { runs, verdict, context, env, reports, sensitive } = await outcomeOf(vector)
    expect({
      ran: runs.map(({ source }) => source),
      decision: verdict?.decision ?? null,
      by: verdict?.by ?? null,
      reason: verdict?.reason ?? null,
      context: context.map(({ source, text }) => [source, text]),
      env,
      reports,
      non_defaults: sensitive,
    }).toEqual(vector.expect)
  })

  test.each(hookCases('match-'))('$id', ({ match, value, expect: { runs } }) => {
    expect(isMatch(match ?? undefined, value)).toBe(runs)
  })

  test.each(casesOf('hooks_validation.json', parseStrictJson))(
    '$id',
    ({ document, files, expect: expected }) => {
      const { issues } = validate(document, files)
      const named = issues.filter(({ at }) => `${at}/`.startsWith(`${expected.at}/`))
      if (expected.valid) expect(issues).toEqual([])
      else expect(named.map((issue) => expected.class && issue.class)).toContain(expected.class)
    },
  )

  test.each(casesOf('hooks_compose.json'))(
    '$id',
    async ({ overlays, requested, facts, expect: expected }) => {
      const active = inOrder(
        requested.map((identity) => ({
          identity,
          manifest: manifestOf(overlays[identity]),
          root: facts.roots[identity],
        })),
      )
      const hooked = active.filter(({ identity }) => facts.pre_env[identity])
      const runs = hooked.map(({ identity }) => ({ source: identity, ...facts.pre_env[identity] }))
      const { verdict, env, reports, sensitive } = await outcomeOf({ event: 'pre-env', runs })
      expect({
        active: active.map(({ identity }) => identity),
        env: verdict
          ? { error: 'hook-refused', subject: verdict.by }
          : sessionEnvironment(facts.base_env, active, env),
        hook_reports: reports,
        hook_non_defaults: sensitive,
      }).toEqual(expected)
    },
  )

  // These three predate the present rules on names.
  const NOW_REFUSED = {
    'not-excluded': 'invalid-name',
    'case-pair': 'case-collision',
    'backslash-name': 'invalid-name',
  }

  test.each(casesOf('digest.json'))('digest $id', ({ id, tree, expect: expected }) => {
    const root = mkdtempSync(join(tmpdir(), 'belay-'))
    onTestFinished(() => rmSync(root, { recursive: true }))
    for (const { path, path_base64, type, text, base64, target } of tree) {
      const name = path_base64 ? Buffer.from(path_base64, 'base64') : Buffer.from(path)
      const file = Buffer.concat([Buffer.from(`${root}/`), name])
      mkdirSync(type === 'dir' ? file : dirname(String(file)), { recursive: true })
      if (type === 'symlink') symlinkSync(target, file)
      else if (type === 'special') execFileSync('mkfifo', [String(file)])
      else if (type !== 'dir') writeFileSync(file, base64 ? Buffer.from(base64, 'base64') : text)
    }
    const fault = NOW_REFUSED[id] ?? expected.error
    if (fault) return expect(() => readTree(root)).toThrow(expect.objectContaining({ fault }))
    const { digest, hashes } = readTree(root)
    expect({ digest, lines: linesOf(hashes) }).toEqual(expected)
  })
})
