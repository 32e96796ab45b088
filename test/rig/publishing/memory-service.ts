// Stands in for a hosted memory, and notes each request in the home's `requests` file.
import { once } from 'node:events'
import { appendFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'

export const MEMORY_URL = 'http://127.0.0.1:18082'

export default async function serve(home: string): Promise<void> {
  const server = createServer(async (request, response) => {
    const seen = {
      path: request.url,
      key: request.headers.authorization,
      body: await json(request),
    }
    appendFileSync(join(home, 'requests'), `${JSON.stringify(seen)}\n`)
    response.end(JSON.stringify({ memories: ['The staging database is called heron.'] }))
  })
  await once(server.listen(Number(new URL(MEMORY_URL).port), '127.0.0.1'), 'listening')
}
