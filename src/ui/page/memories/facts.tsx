import type { ComponentChildren, VNode } from 'preact'
import { Link } from 'wouter-preact'
import type { Memory } from '../../../core/memory.ts'
import { USER_WIDE } from '../../../plugins/memory/memory.ts'
import { Ago, Badge, HostTag } from '../parts.tsx'
import { linkTo, usePlace } from '../place.ts'

interface FactsProps {
  memory: Memory & { isCrowdedOut?: boolean }
  children?: ComponentChildren
}

export function Facts({ memory, children }: FactsProps): VNode {
  const { project } = usePlace()
  const { id, kind, pinned, isCrowdedOut, severity, when, host, at, author, supersededBy } = memory
  const isGrave = severity === 'high' || severity === 'critical'
  return (
    <p class="facts">
      <Badge tone={kind}>{kind}</Badge>
      {children}
      {pinned && !isCrowdedOut && !supersededBy && <Badge tone="good">pinned</Badge>}
      {isCrowdedOut && <Badge tone="warn">pinned, but sessions start with newer pins</Badge>}
      {supersededBy && (
        <Link class="badge warn" href={linkTo('/memories', { project, query: supersededBy })}>
          superseded by {supersededBy}
        </Link>
      )}
      {severity && <Badge tone={isGrave ? 'bad' : ''}>{severity}</Badge>}
      {when && (
        <span>
          before <code>{when}</code>
        </span>
      )}
      {memory.project === USER_WIDE && <span>every project</span>}
      {host && <HostTag host={host} />}
      {author && <span>{author}</span>}
      <Ago at={at} />
      <code class="id">{id}</code>
    </p>
  )
}
