// A failed turn that a host reports to no hook, but writes in its transcript.
import type { FailureReason, HookEvent } from '../../core/events.ts'
import type { States } from '../../core/hook-context.ts'
import type { TranscriptFormat } from '../../core/host.ts'
import type { SessionKey } from '../../core/sessions.ts'
import { findHost } from '../../hosts/index.ts'
import { failureOfLastTurn } from '../../hosts/transcripts.ts'
import type { BuiltinContext } from '../builtin.ts'

const TRANSCRIPT = 'transcript'

const formatOf = (host: string): TranscriptFormat | undefined => findHost(host)?.transcript

export function noteTranscript({ host, agent }: HookEvent, context: BuiltinContext): void {
  const { transcript, state } = context
  if (agent || !transcript || !formatOf(host)?.failureOf) return
  if (state.session.get(TRANSCRIPT) === transcript) return
  context.onCommit(() => state.session.set(TRANSCRIPT, transcript))
}

export function unreportedFailure(
  state: States,
  { host, session }: SessionKey,
): FailureReason | undefined {
  const path = state.ofSession(host, session).get<string>(TRANSCRIPT)
  return path ? failureOfLastTurn(formatOf(host), path) : undefined
}
