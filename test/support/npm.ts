import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'

export const CHECKOUT = join(import.meta.dirname, '../..')

export const WITH_NODE = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin` }

const run = promisify(execFile)

/** Runs npm with the developer's own registry and cache, and returns what it printed. */
export async function npm(cwd: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false' }
  return (await run('npm', args, { cwd, env })).stdout
}

/** For npm in a scratch home, which must be told where its own settings and cache are. */
export async function npmEnvironment(): Promise<Record<string, string>> {
  const env: Record<string, string> = {
    ...WITH_NODE,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  }
  for (const key of ['userconfig', 'cache', 'registry']) {
    env[`npm_config_${key}`] = (await npm(CHECKOUT, 'config', 'get', key)).trim()
  }
  return env
}

/** Copies what a clone would hold if the work tree were committed now. */
export async function copyCheckout(target: string): Promise<string> {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const { stdout } = await run('git', listing, { cwd: CHECKOUT })
  for (const file of stdout.split('\0').filter(Boolean)) {
    if (existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(target, file))
  }
  return target
}

/** Makes a project that depends on the package, and returns the folder it was installed in. */
export async function installInto(project: string, spec: string): Promise<string> {
  mkdirSync(project, { recursive: true })
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }')
  await npm(project, 'install', spec)
  return join(project, 'node_modules/belay-hooks')
}
