// The driver binds the login to the TLS channel where the server offers that, but cannot insist on it.
import type pg from 'pg'
import { UserError } from '../../../core/errors.ts'

const MODES = ['disable', 'prefer', 'require']
const WITH_BINDING = 'SCRAM-SHA-256-PLUS'

export function channelBindingOf(parameters: URLSearchParams): string {
  const mode = parameters.get('channel_binding') || 'prefer'
  if (MODES.includes(mode)) return mode
  throw new UserError(`channel_binding must be one of ${MODES.join(', ')}.`)
}

/** Call it before `connect`, which then fails at any other way to log in, and sends no password. */
export function requireChannelBinding({ connection }: pg.Client): void {
  let isBound = false
  const refuse = (): void => {
    // These listeners run before the driver's, which then finds the socket closed.
    connection.stream.destroy()
    const reason =
      'The URL has channel_binding=require, and the server did not log in that way. Turn on TLS and ' +
      'scram-sha-256 there, or run `belay sync setup URL` without that parameter.'
    connection.emit('error', new UserError(reason))
  }
  connection.on('authenticationCleartextPassword', refuse)
  connection.on('authenticationMD5Password', refuse)
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!mechanisms.includes(WITH_BINDING)) refuse()
  })
  // The driver checks the server's proof in this message, and fails the connection if it is wrong.
  connection.on('authenticationSASLFinal', () => {
    isBound = true
  })
  connection.on('readyForQuery', () => {
    if (!isBound) refuse()
  })
}
