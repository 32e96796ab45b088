// For the module that an in-process host loads from a built plugin.
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { HOOK_SCRIPT, MCP_SCRIPT } from '../../core/host-packaging.ts'
import { type Transport, transportFor } from './transport.ts'

/** It is written at the top of the module's file. */
export interface PackageConfig {
  name: string
  /** The events that the plugin hears, each with its timeout in seconds. */
  events: Record<string, number>
  hasTools: boolean
  hasSkills: boolean
}

declare const BELAY_PACKAGE: PackageConfig

const root = fileURLToPath(new URL('..', import.meta.url))

export const { name } = BELAY_PACKAGE
export const server = BELAY_PACKAGE.hasTools && { command: 'node', args: [join(root, MCP_SCRIPT)] }
export const skills = BELAY_PACKAGE.hasSkills && join(root, 'skills')

/** Runs the plugin's hook script. No process is started for an event that it does not hear. */
export function packagedTransport(host: string): Transport {
  const shell = { program: 'node', flags: [join(root, HOOK_SCRIPT), host] }
  function transportAt(native: string): Transport | undefined {
    const timeoutSeconds = BELAY_PACKAGE.events[native]
    if (!timeoutSeconds) return undefined
    return transportFor({ shell, commands: { [native]: native }, timeoutSeconds })
  }
  return {
    send: async (native, payload) => (await transportAt(native)?.send(native, payload)) ?? {},
    sendBlocking: (native, payload) => transportAt(native)?.sendBlocking(native, payload) ?? {},
  }
}
