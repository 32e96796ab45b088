// Serves git repositories on loopback, and runs a client's own plugin commands against them.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { enterNamespace } from '../namespace.ts'
import { type CommandsJob, GIT_PORT } from './index.ts'

enterNamespace()
const job: CommandsJob = JSON.parse(readFileSync('job.json', 'utf8'))

const server = createServer(async (request, response) => {
  const { pathname, search } = new URL(request.url ?? '', 'http://127.0.0.1')
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: job.repositories,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  }
  const backend = spawn('git', ['http-backend'], { env })
  request.pipe(backend.stdin.on('error', () => undefined))
  const output = await buffer(backend.stdout)
  const end = output.indexOf('\r\n\r\n')
  const lines = output.subarray(0, end).toString().split('\r\n')
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')))
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4))
})
await once(server.listen(GIT_PORT, '127.0.0.1'), 'listening')

// A question is answered with yes.
const script = job.lines.map((line) => `echo y | ${line}`).join(' &&\n')
const shell = spawn('sh', ['-c', `{ ${script}; } >"$0" 2>&1`, `${process.cwd()}/output`], {
  cwd: job.cwd,
  env: job.env,
  timeout: 180_000,
})
await once(shell, 'exit')
const outcome = { exitCode: shell.exitCode, output: readFileSync('output', 'utf8') }
writeFileSync('outcome.json', JSON.stringify(outcome))
process.exit(0)
