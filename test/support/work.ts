import { spawnSync } from 'node:child_process'
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Session } from './session.ts'

/** Every path below a folder, with its mode and its bytes. */
export function contentsOf(folder, skipped = ['.git']) {
  const contents = {}
  for (const name of readdirSync(folder).filter((each) => !skipped.includes(each))) {
    const path = join(folder, name)
    const stats = lstatSync(path)
    const read = stats.isDirectory() ? contentsOf : stats.isFile() ? readFileSync : readlinkSync
    const content = stats.isDirectory() ? read(path, skipped) : read(path).toString('base64')
    contents[name] = { mode: stats.mode.toString(8), content }
  }
  return contents
}

/** An agent whose calls take effect, in the sandbox. */
export class Worker extends Session {
  /** Announces a call, and returns the answer with a function that reports its end. */
  async begin(tool_name, tool_input) {
    const payload = this.payload('PreToolUse-shell', { tool_name, tool_input })
    const answer = await this.send(payload)
    const end = () => this.send({ ...payload, hook_event_name: 'PostToolUse', tool_response: '' })
    return { answer, end }
  }

  async call(name, input, effect) {
    const { answer, end } = await this.begin(name, input)
    if (answer.decision) return answer
    effect()
    return { ...answer, ...(await end()) }
  }

  run(command) {
    return this.call('Bash', { command }, () => this.sh(command))
  }

  /** Runs it as a task runner would, so that the guard cannot see what it does. */
  make(script) {
    return this.call('Bash', { command: 'make tidy' }, () => this.sh(script))
  }

  write(path, content) {
    const file_path = join(this.cwd, path)
    return this.call('Write', { file_path, content }, () => this.box.write(file_path, content))
  }

  /** Runs a script with no hook, as the user would. */
  sh(script) {
    const identity = { GIT_AUTHOR_NAME: 'Test', GIT_COMMITTER_NAME: 'Test', EMAIL: 't@example.com' }
    const options = { cwd: this.cwd, env: { ...this.box.env, ...identity }, encoding: 'utf8' }
    const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], options)
    if (status !== 0) throw new Error(`${script}: ${stderr}`)
    return stdout
  }
}
