import { spawn, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export interface Finished {
  stdout: string
  stderr: string
  exitCode: number | null
}

export interface RunOptions {
  input?: string | Buffer
  cwd?: string
  env?: Record<string, string | undefined>
}

/** A scratch home with a repository in it, and an environment built from nothing. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-')))
  readonly home: string
  readonly belayHome: string
  readonly project: string
  readonly env: Record<string, string>
  readonly cli: string

  constructor(dist: string, homeName = 'home') {
    this.cli = join(dist, 'belay.cjs')
    this.home = join(this.root, homeName)
    this.belayHome = join(this.home, '.belay')
    this.env = { HOME: this.home, PATH: '/usr/bin:/bin' }
    this.project = this.repository('project')
  }

  repository(name: string): string {
    const folder = join(this.home, name)
    mkdirSync(folder, { recursive: true })
    this.git(folder, 'init', '--quiet', '--initial-branch=main')
    // Repositories with the same first commit would be one project.
    this.git(folder, 'commit', '--quiet', '--allow-empty', `--message=Start ${name}`)
    return folder
  }

  git(cwd: string, ...args: string[]): string {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    const git = spawnSync('git', [...identity, ...args], { cwd, env: this.env, encoding: 'utf8' })
    if (git.status !== 0) throw new Error(`git ${args.join(' ')}: ${git.stderr}`)
    return git.stdout
  }

  /** The path is relative to the home. */
  write(path: string, content: string | Buffer): string {
    const file = resolve(this.home, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    return file
  }

  read(path: string): string {
    return readFileSync(resolve(this.home, path), 'utf8')
  }

  /** Saves a plugin, given the source of its `hooks` object. */
  hook(name: string, hooks: string, imports = ''): string {
    const plugin = `export default definePlugin({ name: '${name}', hooks: ${hooks} })`
    const source = ["import { definePlugin } from 'belay-hooks'", imports, plugin].join('\n')
    return this.write(`.belay/hooks/${name}.ts`, source)
  }

  run([program = '', ...args]: string[], options: RunOptions = {}): Promise<Finished> {
    const { input = '', cwd = this.project, env } = options
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env } })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text
      })
    }
    // A program need not read its input.
    child.stdin.on('error', () => undefined).end(input)
    return new Promise((done, fail) => {
      child.on('error', fail).on('close', (exitCode) => done({ ...output, exitCode }))
    })
  }

  belay(args: string[], options?: RunOptions): Promise<Finished> {
    return this.run([process.execPath, this.cli, ...args], options)
  }

  async init(...hosts: string[]): Promise<void> {
    const result = await this.belay(['init', '--yes', ...hosts.flatMap((id) => ['--host', id])])
    if (result.exitCode !== 0) throw new Error(`belay init failed: ${result.stderr}`)
  }

  /** The command that `belay init` wrote into the host's settings for one of its events. */
  registered(host: string, native: string): string {
    const { wires } = JSON.parse(this.read('.belay/installation.json'))
    const files = new Set<string>(wires[host].map(({ file }: { file: string }) => file))
    const strings = [...files].flatMap((file) => this.read(file).match(/"(?:[^"\\]|\\.)*"/g) ?? [])
    const command = strings.find((each) => each.includes(`set -- ${host} ${native};`))
    if (!command) throw new Error(`${host} has no entry for ${native}`)
    return JSON.parse(command)
  }

  /** Runs the registered command as a host does. */
  send(host: string, native: string, payload: unknown, options?: RunOptions): Promise<Finished> {
    const input = JSON.stringify(payload)
    return this.run(['/bin/sh', '-c', this.registered(host, native)], { input, ...options })
  }

  async serverPid(): Promise<number | undefined> {
    const { stdout } = await this.belay(['server', 'status', '--json'])
    const { answering, pid } = JSON.parse(stdout)
    return answering ? pid : undefined
  }

  /** Starts the server as any event does, and waits until it answers. */
  async warm(): Promise<number> {
    for (let tries = 0; tries < 100; tries++) {
      await this.belay(['hook', 'claude-code', 'Notification'], { input: '{}' })
      const pid = await this.serverPid()
      if (pid) return pid
      await sleep(50)
    }
    throw new Error('the server did not start')
  }

  async remove(): Promise<void> {
    await this.belay(['server', 'stop'], { cwd: this.root })
    // An observer may still be writing, and only this form lists a folder again when it retries.
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 })
  }
}
