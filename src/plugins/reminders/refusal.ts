import type { HookEvent, States } from 'belay-hooks'

const NO = /^\W*(no|nope|nah|not now|don['’]?t|do not|never|skip)\b/i
const NO_SAVING =
  /\b(don['’]?t|do not|never|stop|no need to) (sav|stor|remember|record)\w* [^.\n]{0,40}\b(memor\w+|notes?)\b/i
const OFFER = /\b(save|note|remember|memory)\b[^.!\n]{0,200}\?/i

export function hasDeclined({ project, session }: States): boolean {
  return Boolean(session.get('declined') ?? project.get('declined'))
}

export function decline({ project }: States): void {
  project.set('declined', true)
}

/** A note that the user lets through takes an earlier no back. */
export function forgetDecline({ project }: States): void {
  if (project.get('declined')) project.delete('declined')
}

/** After the reminder, notes whether the agent put the question to the user. */
export function hearOffer({ session }: States, { reply = '' }: HookEvent<'turn-end'>): void {
  if (session.get('asked') && OFFER.test(reply.slice(-1000))) session.set('offered', true)
}

/** The agent is told to pass a no on, but may not, so the prompt is listened to as well. */
export function hearAnswer(state: States, { prompt, origin }: HookEvent<'prompt'>): void {
  if (origin === 'automated') return
  if (NO_SAVING.test(prompt.slice(0, 2000))) state.session.set('declined', true)
  if (!state.session.get('offered')) return
  state.session.delete('offered')
  if (NO.test(prompt.slice(0, 100))) decline(state)
}
