import type { Readable } from 'node:stream'
import type { Reply } from '../../core/host.ts'
import { fileSystemId } from '../../system/file-system.ts'
import { readPayload } from '../payload.ts'
import { normalizeEnvironment, type Request } from '../request.ts'

// In:  id NUL host NUL event NUL file system NUL (NAME=value NUL)* NUL payload
// Out: any number of spaces while the server works, then exit code NUL stdout NUL stderr NUL

/** All that macOS lets a process inherit. An agent with more variables is answered one-shot. */
export const LARGEST_HEADING = 1024 * 1024
const OWN_FILE_SYSTEM = fileSystemId()
export const HEARTBEAT = ' '

/**
 * Nothing if the heading is missing or too long, or if the caller does not see this process's files.
 * The server then hangs up, and the relay runs the event one-shot.
 */
export function readRequest(stream: Readable): Promise<Request | undefined> {
  return new Promise((resolve) => {
    let received: Buffer = Buffer.alloc(0)
    const giveUp = (): void => resolve(undefined)
    const take = (chunk: Buffer): void => {
      received = received.length === 0 ? chunk : Buffer.concat([received, chunk])
      const end = received.subarray(0, LARGEST_HEADING).indexOf('\0\0')
      if (end < 0 && received.length <= LARGEST_HEADING) return
      stream.off('data', take)
      resolve(end < 0 ? undefined : readRest(stream, received, end))
    }
    stream.on('data', take).once('end', giveUp).once('close', giveUp)
  })
}

async function readRest(
  stream: Readable,
  received: Buffer,
  end: number,
): Promise<Request | undefined> {
  const heading = parseHeading(received.toString('utf8', 0, end))
  return heading && { ...heading, payload: await readPayload(stream, received.subarray(end + 2)) }
}

function parseHeading(heading: string): Omit<Request, 'payload'> | undefined {
  const [id = '', host = '', native = '', fileSystem, ...assignments] = heading.split('\0')
  if (fileSystem !== OWN_FILE_SYSTEM) return undefined
  const pairs = assignments.map((assignment) => {
    const equals = assignment.indexOf('=')
    return [assignment.slice(0, equals), assignment.slice(equals + 1)]
  })
  return { id, host, native, env: normalizeEnvironment(Object.fromEntries(pairs)) }
}

/** A hook's words may hold a NUL, which would end their field early. */
export function frameReply({ exitCode, stdout, stderr }: Reply): string {
  const field = (text: string): string => `${text.replaceAll('\0', '\ufffd')}\0`
  return `${exitCode}\0${field(stdout)}${field(stderr)}`
}
