import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'

export const CHECKOUT = join(import.meta.dirname, '../..')

const run = promisify(execFile)

/** Runs npm with the developer's own registry and cache, and returns what it printed. */
export async function npm(cwd: string, ...args: string[]): Promise<string> {
  const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false' }
  return (await run('npm', args, { cwd, env })).stdout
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
