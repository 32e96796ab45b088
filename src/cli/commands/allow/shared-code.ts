import { existsSync } from 'node:fs'
import { loadConfig } from '../../../config/index.ts'
import { baseEnvironment } from '../../../config/installation.ts'
import { UserError } from '../../../core/errors.ts'
import { EVENT_NAMES, type EventName } from '../../../core/events.ts'
import type { Host } from '../../../core/host.ts'
import type { Json } from '../../../core/json.ts'
import { oneLine } from '../../../core/text.ts'
import { HOSTS } from '../../../hosts/index.ts'
import { CLAUDE_EVENTS } from '../../../imported-hooks/events.ts'
import { commandLineOf, GROUPS, projectKey, triggerOf } from '../../../imported-hooks/hook.ts'
import { readProjectHooks, readProjectSettings } from '../../../imported-hooks/project.ts'
import { overlayAllowanceKey } from '../../../overlays/allowed.ts'
import { readInstalled, requireInstalled } from '../../../overlays/install.ts'
import { factsOf } from '../../../overlays/machine.ts'
import { payloadKeys } from '../../../overlays/spec/payload.ts'
import { planHooks } from '../../../overlays/spec/plan.ts'
import { isHookFile } from '../../../runtime/hook-files/catalog.ts'
import type { Home } from '../../../system/home.ts'
import { currentPlace } from '../../../terminal/command.ts'
import { pretty } from '../../../terminal/output.ts'
import { projectAllowanceKey, projectHooksOf } from '../../../trust/project.ts'
import { readTree, type Tree } from '../../../trust/tree.ts'

/** Shared code, as the user is shown it. None of it has been run to find this out. */
export interface SharedCode {
  key: string
  title: string
  tree: Tree
  hooks: { event: EventName; script: string; settings: string; hosts: string }[]
  /** What will not run, each with the reason. */
  leftOut?: string[]
  summary?: Json
}

export function readSharedCode(home: Home, name: string | undefined): SharedCode {
  if (name === GROUPS.project) return claudeHooks(home)
  return name === undefined ? projectHooks(home) : overlay(home, requireInstalled(home, name))
}

function projectHooks(home: Home): SharedCode {
  const place = currentPlace()
  const folder = projectHooksOf(home, place)
  if (!folder || !existsSync(folder)) {
    if (readProjectSettings(place).hooks.length > 0) return claudeHooks(home)
    throw new UserError(
      `${pretty(place.worktree)} has no .belay/hooks of its own. For an overlay, give its name.`,
    )
  }
  const tree = readTree(folder)
  const scripts = [...tree.contents].filter(([path]) => !path.includes('/') && isHookFile(path))
  const hooks = scripts.flatMap(([script, bytes]) => {
    const isNamed = (event: string): boolean =>
      new RegExp(`\\b${event}['"\`]?\\s*[:(]`).test(String(bytes))
    return EVENT_NAMES.filter(isNamed).map((event) => ({
      event,
      script,
      settings: 'as far as its source shows',
      hosts: hostsFiring(event),
    }))
  })
  return {
    key: projectAllowanceKey(home, place),
    title: `The project's hooks in ${pretty(folder)}`,
    tree,
    hooks,
  }
}

function claudeHooks(home: Home): SharedCode {
  const place = currentPlace()
  const { files, hooks, leftOut, tree } = readProjectHooks(place)
  if (hooks.length === 0) {
    const none = `${pretty(place.worktree)} has no Claude Code hooks that other agents could run.`
    throw new UserError([none, ...leftOut.map(oneLine)].join('\n'))
  }
  const others = HOSTS.filter(({ protocol }) => !protocol.runsClaudeHooks?.includes('project'))
  const described = hooks.map((hook) => {
    const event = CLAUDE_EVENTS[hook.event].name
    const settings = oneLine(triggerOf(hook))
    return { event, script: commandLineOf(hook), settings, hosts: hostsFiring(event, others) }
  })
  return {
    key: projectKey(home, place),
    title: `The Claude Code hooks of ${pretty(place.worktree)}`,
    tree,
    hooks: described,
    leftOut,
    summary: { files, hooks },
  }
}

function overlay(home: Home, identity: string): SharedCode {
  const { tree, manifest } = readInstalled(home, identity)
  const facts = factsOf(tree.hashes, baseEnvironment(home).PATH ?? '', loadConfig(home).value)
  const { hooks, notRun } = planHooks(manifest, facts)
  const described = hooks.map(({ event, path, runs, match, sets, timeout, onFailure }) => {
    const settings = [
      !runs && 'cannot run here',
      match && `only ${match.join(', ')}`,
      sets.length > 0 && `sets ${sets.join(', ')}`,
      `${timeout} s`,
      onFailure === 'refuse' && 'refuses if it fails',
      `receives ${payloadKeys(event).join(', ')}`,
    ]
    return {
      event,
      script: path ?? notRun.join(', '),
      settings: settings.filter(Boolean).join('; '),
      hosts: hostsFiring(event),
    }
  })
  return {
    key: overlayAllowanceKey(identity),
    title: `The overlay ${identity}`,
    tree,
    hooks: described,
    summary: manifest,
  }
}

function hostsFiring(event: EventName, hosts: readonly Host[] = HOSTS): string {
  if (event === 'pre-env') return 'belay launch'
  return hosts
    .filter(({ protocol }) => protocol.capabilities[event])
    .map(({ id }) => id)
    .join(', ')
}
