import { finding, quoted, type SourceLocation } from './finding.ts'
import type { Checking } from './folder.ts'

const NETWORK_TOOLS = `
  curl wget aria2c httpie lynx w3m nc ncat netcat socat telnet ssh scp sftp ftp tftp rsync rclone
  openssl nslookup dig sendmail gh invoke-webrequest invoke-restmethod
  git\\s+(?:clone|fetch|pull|push|ls-remote) dev/(?:tcp|udp)`

const INTERPRETERS = `
  python[\\d.]* pypy[\\d.]* pip[\\d.]* pipx uv uvx node nodejs npm npx pnpm deno bun bunx tsx
  perl[\\d.]* ruby[\\d.]* php[\\d.]* lua[\\d.]* luajit tclsh rscript osascript pwsh powershell`

function anyWordOf(patterns: string): RegExp {
  return new RegExp(`(?<!\\w)(?:${patterns.trim().split(/\s+/).join('|')})(?!\\w)`, 'i')
}

const BANNED = [
  { rule: 'network-tool', kind: 'network tool', pattern: anyWordOf(NETWORK_TOOLS) },
  { rule: 'interpreter', kind: 'script interpreter', pattern: anyWordOf(INTERPRETERS) },
] as const

export function* checkPrograms({ file, line: first = 1 }: SourceLocation, text: string): Checking {
  for (const [index, line] of text.split('\n').entries()) {
    // A shell drops quotes and backslashes from the middle of a name.
    const spellings = `${line}\n${line.replace(/["'\\]/g, '')}`
    for (const { rule, kind, pattern } of BANNED) {
      const [name] = pattern.exec(spellings) ?? []
      if (!name) continue
      yield finding(rule, { file, line: first + index }, `It names the ${kind} ${quoted(name)}.`)
    }
  }
}
