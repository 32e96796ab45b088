import { loadInstallation } from '../../config/installation.ts'
import { UserError } from '../../core/errors.ts'
import type { Host, Machine } from '../../core/host.ts'
import type { Wire } from '../../core/wiring.ts'
import { entryFor } from '../../launcher/install.ts'
import { BUILTIN_TOOLS } from '../../plugins/index.ts'
import type { Home } from '../../system/home.ts'
import { columns, paint, pretty, print } from '../../terminal/output.ts'
import {
  assertApplicable,
  type FileChange,
  isAmong,
  ownApprovals,
  planWiring,
} from '../../wiring/index.ts'

export interface HostPlan {
  host: Host
  /** With the approvals. */
  wires: Wire[]
  approvals: Wire[]
  /** What an earlier run wired in another config folder. `belay uninstall` must find both. */
  elsewhere: Wire[]
  changes: FileChange[]
}

export interface Plan {
  plans: HostPlan[]
  failures: string[]
}

/** A host whose settings cannot be edited is left out, so that the others are still wired. */
export function planHosts(hosts: Host[], home: Home, machine: Machine, approves: boolean): Plan {
  const plans: HostPlan[] = []
  const failures: string[] = []
  for (const host of new Set(hosts)) {
    try {
      plans.push(planHost(host, home, machine, approves))
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      failures.push(`${host.title} cannot be wired. ${error.message}`)
    }
  }
  return { plans, failures }
}

function planHost(host: Host, home: Home, machine: Machine, approves: boolean): HostPlan {
  const wired = loadInstallation(home)?.wires[host.id] ?? []
  const required = host.install.wires(machine, entryFor(home, host.id))
  const offered = host.install.approvals?.(machine, BUILTIN_TOOLS) ?? []
  const approvals = approves ? ownApprovals(offered, wired) : []
  const wires = [...required, ...approvals]

  const files = new Set([...required, ...offered].map(({ file }) => file))
  const elsewhere = wired.filter(({ file }) => !files.has(file))
  const withdrawn = approves ? [] : offered.filter((approval) => isAmong(wired, approval))
  const changes = planWiring(wires, home.backups, withdrawn)
  assertApplicable(changes)
  return { host, wires, approvals, elsewhere, changes }
}

export function hasApprovals(plans: readonly HostPlan[]): boolean {
  return plans.some(({ approvals }) => approvals.length > 0)
}

export function showPlan(home: Home, plans: HostPlan[]): void {
  const rows = plans.flatMap(({ host, changes, approvals }) => [
    ...changes.map(({ action, file }, index) => [index ? '' : host.title, action, pretty(file)]),
    ...(approvals.length > 0 ? [['', 'approve', "Belay's own tools"]] : []),
  ])
  const homeRow = ['Belay', 'set up', pretty(home.root)]
  print(paint('bold', 'The plan'), ...columns([homeRow, ...rows], '  '))
  if (plans.length === 0) {
    print('', 'No coding agent was found. Install one and run this again, or name it with --host.')
  } else if (hasApprovals(plans)) {
    print(
      '',
      'Once they are approved, an agent searches and saves memories without asking you each time.',
      'Nothing else is approved, and `belay uninstall` takes it back.',
    )
  }
}
