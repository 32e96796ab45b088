// Where the person is. It lives in the address, so that Back, links and reloading work.

import { useLocation, useSearchParams } from 'wouter-preact'
import type { SessionKey } from '../../core/sessions.ts'
import { MOST_LISTED, type Overview } from '../shapes.ts'
import { useCall } from './live.ts'

const FIRST_LISTED = 50
/** As many as the styles define. */
const HUES = 10

type Parameters = Record<string, string | undefined>

export interface Place {
  project: string
  /** How many items a list shows. */
  limit: number
  parameters: URLSearchParams
  /** Changes some parameters of this view, and adds nothing to the history. */
  change(changes: Parameters): void
}

export function useOverview(): Overview {
  const options = { refetchOnMount: false, refetchInterval: false } as const
  return useCall('overview', {}, options).data ?? { projects: [], hosts: [] }
}

export function usePlace(): Place {
  const [path, navigate] = useLocation()
  const [parameters] = useSearchParams()
  const { projects } = useOverview()
  return {
    project: parameters.get('project') ?? projects[0]?.id ?? '',
    limit: Math.min(Number(parameters.get('limit')) || FIRST_LISTED, MOST_LISTED),
    parameters,
    change(changes) {
      navigate(linkTo(path, { ...Object.fromEntries(parameters), ...changes }), { replace: true })
    },
  }
}

export function linkTo(path: string, parameters: Parameters): string {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value ? [[name, value]] : [],
  )
  return `${path}?${new URLSearchParams(given)}`
}

export function linkToSession(
  project: string,
  { host, session }: SessionKey,
  others: Parameters = {},
): string {
  return linkTo('/sessions', { ...others, project, host, session })
}

export function useProjectLabel(project: string): string {
  return useOverview().projects.find(({ id }) => id === project)?.label ?? project
}

/** Gives a host's title, and the class that colours it. */
export function useHosts(): (host: string) => { title: string; hue: string } {
  const { hosts } = useOverview()
  return (host) => {
    const index = hosts.findIndex(({ id }) => id === host)
    return { title: hosts[index]?.title ?? host, hue: `hue-${index % HUES}` }
  }
}
