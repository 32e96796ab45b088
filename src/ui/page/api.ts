import type { CallName, Sent } from '../inputs.ts'
import type { Answers } from '../shapes.ts'

/** Storage is kept apart by port, and the key is worth nothing once the server has stopped. */
const KEY = 'belay-key'

/** What was to be changed has been changed by somebody else. */
export class ConflictError extends Error {}

export function call<Name extends CallName>(name: Name, input: Sent<Name>): Promise<Answers[Name]> {
  return post(name, localStorage.getItem(KEY) ?? '', input)
}

/** Trades the token in the address, if there is one, for a key. */
export async function enter(): Promise<void> {
  const token = new URLSearchParams(location.hash.slice(1)).get('token')
  if (!token) return
  history.replaceState(null, '', '/')
  try {
    const { key } = await post<{ key: string }>('enter', token, {})
    localStorage.setItem(KEY, key)
  } catch (error) {
    // This browser may be the one that used the link.
    if (!localStorage.getItem(KEY)) throw error
  }
}

async function post<Answer>(name: string, credential: string, input: object): Promise<Answer> {
  const response = await fetch(`/api/${name}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${credential}` },
    body: JSON.stringify(input),
  }).catch(() => {
    throw new Error('Belay is not answering. Start the page again with `belay ui`.')
  })
  const answer = await response.json()
  if (response.status === 409) throw new ConflictError(answer.error)
  if (!response.ok) throw new Error(answer.error)
  return answer
}
