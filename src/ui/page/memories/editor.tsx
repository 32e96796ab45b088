import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { SEVERITIES } from '../../../core/memory.ts'
import type { Editable } from '../../shapes.ts'
import { ConflictError, call } from '../api.ts'
import { useFocusAtFirst } from '../hooks.ts'
import { useAction } from '../live.ts'
import { Button, Failure } from '../parts.tsx'
import { Said } from '../text.tsx'
import type { Draft } from './drafts.ts'
import { Facts } from './facts.tsx'

export function Editor({ draft, onClose }: { draft: Draft; onClose(): void }): VNode {
  const { project, purpose, changes } = draft
  const [shown, setShown] = useState({ ...draft.base, ...changes })
  const [newer, setNewer] = useState<Editable>()
  const field = useFocusAtFirst<HTMLTextAreaElement>()
  const target = { project, id: shown.id }

  function change(values: Draft['changes']): void {
    Object.assign(changes, values)
    setShown({ ...shown, ...values })
  }

  async function edit(): Promise<unknown> {
    try {
      return await call('edit', { ...target, ...changes, base: draft.base.digests })
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error
      draft.base = await call('memory', target)
      setNewer(draft.base)
      throw new Error(`${error.message} Save again to replace that with your draft.`)
    }
  }
  const supersede = (): Promise<unknown> => call('supersede', { ...target, text: shown.text })
  const save = useAction(purpose === 'edit' ? edit : supersede, onClose)

  return (
    <div class="editor">
      {purpose === 'supersede' && (
        <p class="quiet">Write what holds now. The old memory is kept, and no longer recalled.</p>
      )}
      <textarea
        ref={field}
        aria-label="Text"
        rows={6}
        value={shown.text}
        onInput={(event) => change({ text: event.currentTarget.value })}
      />
      {purpose === 'edit' && shown.kind === 'lesson' && (
        <>
          <label>
            Before
            <input
              value={shown.when ?? ''}
              placeholder="git push"
              onInput={(event) => change({ when: event.currentTarget.value })}
            />
          </label>
          <label>
            Severity
            <select
              value={shown.severity ?? 'medium'}
              onChange={(event) =>
                change({ severity: SEVERITIES[event.currentTarget.selectedIndex] })
              }
            >
              {SEVERITIES.map((level) => (
                <option key={level}>{level}</option>
              ))}
            </select>
          </label>
        </>
      )}
      <div class="actions">
        <Button look="primary" isBusy={save.isPending} onClick={() => save.mutate()}>
          Save
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
      <Failure error={save.error} />
      {newer && (
        <div class="newer">
          <p class="quiet">It now reads:</p>
          <Said text={newer.text} />
          <Facts memory={newer} />
        </div>
      )}
    </div>
  )
}
