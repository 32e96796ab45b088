// `prepare`: builds the package, after `npm install` in a clone and when installed from a git URL.
//
// To prepare a git URL, npm runs `npm install` in a temporary clone, and passes `--global` on to
// it. That leaves out the build's tools, and replaces the half-installed package with a link to the
// clone, which is then deleted. Both are put right here.
import { execSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join, relative } from 'node:path'

const HERE = '--global=false --location=project --prefix=.'

function npm(command) {
  execSync(`npm ${command} ${HERE}`, { stdio: 'inherit' })
}

function askNpm(command) {
  return execSync(`npm ${command}`, { encoding: 'utf8' }).trim()
}

function linkToTemporaryClone() {
  // Unset for `npm link` and `npm install --global .`, whose link is wanted.
  if (!process.env._PACOTE_NO_PREPARE_) return undefined
  const installed = join(askNpm('root --global'), process.env.npm_package_name)
  return existsSync(installed) && realpathSync(installed) === process.cwd() ? installed : undefined
}

function copyDependencies(target) {
  const [, ...folders] = askNpm(`ls --omit=dev --all --parseable ${HERE}`).split(/\r?\n/)
  for (const folder of folders) {
    cpSync(folder, join(target, relative('.', folder)), { recursive: true })
  }
}

const strayLink = linkToTemporaryClone()
if (strayLink) {
  unlinkSync(strayLink)
  mkdirSync(strayLink)
}
if (!existsSync('node_modules/tsx')) npm('ci --include=dev --ignore-scripts')
if (strayLink) copyDependencies(strayLink)
npm('run build')
