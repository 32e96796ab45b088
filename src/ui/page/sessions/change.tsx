import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { count, plain } from '../../../core/text.ts'
import type { Change, Hunk } from '../../shapes.ts'
import { useCall } from '../live.ts'
import { Failure } from '../parts.tsx'
import { Undo } from './undo.tsx'

const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'deleted', '\\': 'remark' }

/** The files that one call changed, each of which opens to its diff. */
export function ChangeList({ change }: { change: Change }): VNode {
  const { id, files, fileCount, refs, undoneBy } = change
  const unlisted = fileCount - files.length
  return (
    <div class={`files ${undoneBy ? 'undone' : ''}`}>
      {files.map((file) => (
        <File key={file.name} id={id} file={file} />
      ))}
      {unlisted > 0 && <p class="aside">and {count(unlisted, 'more file')}</p>}
      {refs.length > 0 && <p class="aside">Moved {refs.join(', ')}</p>}
      <Undo change={change} />
    </div>
  )
}

function File({ id, file }: { id: number; file: Change['files'][number] }): VNode {
  const [isOpen, setIsOpen] = useState(false)
  return (
    <details onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        <span class={`action ${file.action}`}>{file.action}</span> <code>{plain(file.name)}</code>
      </summary>
      {isOpen && <Diff id={id} name={file.name} />}
    </details>
  )
}

function Diff(file: { id: number; name: string }): VNode {
  const { data, error } = useCall('diff', file, { refetchInterval: false })
  if (!data) return <Failure error={error} />
  return (
    <div class="diff">
      {data.hunks.length > 0 && (
        <table>
          {data.hunks.map((hunk) => (
            <Lines key={hunk.oldStart} hunk={hunk} />
          ))}
        </table>
      )}
      {data.notes.length > 0 && <p class="aside">{data.notes.join(' ')}</p>}
    </div>
  )
}

function Lines({ hunk }: { hunk: Hunk }): VNode {
  let { oldStart: before, newStart: after } = hunk
  const rows = hunk.lines.map((line, index) => {
    const sign = line.charAt(0)
    return (
      <tr key={index} class={LINE_CLASSES[sign]}>
        <td>{'- '.includes(sign) && before++}</td>
        <td>{'+ '.includes(sign) && after++}</td>
        <td>{sign}</td>
        <td>{line.slice(1)}</td>
      </tr>
    )
  })
  return <tbody>{rows}</tbody>
}
