import type { HostAnswer } from '../core/host.ts'

/** The session of `belay doctor`'s round trip. It is always denied, and no plugin sees it. */
export const PROBE_SESSION = 'belay-doctor-probe'

export const PROBE_ANSWER: HostAnswer = {
  verdict: { decision: 'deny', reason: 'This denial is the answer to a check by belay doctor.' },
}
