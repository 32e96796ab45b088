import { isOff } from '../config/switches.ts'
import type { Step } from '../core/dispatch.ts'
import { HookFailure } from '../core/failure.ts'
import { notice } from '../core/outcome.ts'
import { hostById } from '../hosts/index.ts'
import type { Home } from '../system/home.ts'
import { CLAUDE_EVENTS } from './events.ts'
import { GROUPS, loadImported, projectKey, type Scope, USER_KEY } from './hook.ts'
import { projectStatus } from './status.ts'
import { type StepContext, stepsFor } from './steps.ts'

export interface OpenImported {
  steps: Step[]
  /** Changes with the hooks. Empty if there are no steps. */
  version: string
}

/** The steps of the user's imported hooks and then the project's, less those that the host runs. */
export function openImported(
  home: Home,
  context: StepContext,
  off: readonly string[],
): OpenImported {
  const { event, reports } = context
  const { runsClaudeHooks = [] } = hostById(event.host).protocol
  const isOurs = (scope: Scope): boolean =>
    !runsClaudeHooks.includes(scope) && !isOff(off, GROUPS[scope])
  const user = isOurs('user') ? loadImported(home, USER_KEY) : undefined
  const project = isOurs('project') ? loadImported(home, projectKey(home, event)) : undefined
  const hooks = [...(user?.hooks ?? []), ...(project?.hooks ?? [])].filter(
    (hook) => CLAUDE_EVENTS[hook.event].name === event.name && !isOff(off, hook.name),
  )
  const all = hooks.length > 0 ? stepsFor(hooks, context) : []

  const isProjects = ({ source }: Step): boolean => source.startsWith(GROUPS.project)
  let projects = all.filter(isProjects)
  const needsCheck = projects.length > 0 || (event.name === 'session-start' && isOurs('project'))
  const current = needsCheck ? projectStatus(home, event) : undefined
  if (current?.off) {
    const problem = `${current.off.problem} ${current.off.remedy}`
    reports.push(notice(GROUPS.project, problem))
    // One that asked to refuse when it fails still does.
    const run = (): Promise<never> => Promise.reject(new HookFailure('not-run', problem))
    const refusing = projects.filter(({ onFailure }) => onFailure === 'refuse')
    projects = refusing.map((step) => ({ ...step, run }))
  }
  const steps = [...all.filter((step) => !isProjects(step)), ...projects]
  return { steps, version: steps.length > 0 ? `${user?.digest} ${project?.digest}` : '' }
}
