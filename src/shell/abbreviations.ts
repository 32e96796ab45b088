import type { Value } from './value.ts'

/** The long options that decide what is lost, of programs that take their first letters for them. */
const LONG_OPTIONS = new Map(
  Object.entries({
    'git reset': 'hard',
    'git checkout': 'force patch ours theirs',
    'git switch': 'force force-create discard-changes',
    'git restore': 'staged worktree source patch',
    'git clean': 'force dry-run exclude interactive',
    'git rm': 'force cached dry-run',
    'git branch': 'delete force move remotes',
    'git tag': 'delete force',
    'git push': 'force force-with-lease force-if-includes delete mirror prune dry-run all',
    'git worktree': 'force',
    'git checkout-index': 'force all prefix',
    'git read-tree': 'reset',
    'git reflog': 'expire expire-unreachable all dry-run',
    'git gc': 'prune',
    'git prune': 'expire dry-run',
    rm: 'recursive force help version',
    cp: 'no-clobber interactive backup target-directory',
    mv: 'no-clobber interactive backup target-directory',
    chmod: 'recursive',
    chown: 'recursive',
    chgrp: 'recursive',
    tee: 'append',
    truncate: 'size',
    sed: 'in-place',
  }),
)

/** Writes `git reset --har` as `git reset --hard`. */
export function spellOutOptions(program: string, args: Value[]): Value[] {
  const names = LONG_OPTIONS.get(program === 'git' ? `git ${args[0]?.text}` : program)
  if (!names) return args
  const separator = args.findIndex(({ text }) => text === '--')
  return args.map((arg, position) => {
    const [, start, value = ''] = /^--([a-z-]+)(=.*)?$/s.exec(arg.text) ?? []
    if (!start || (separator >= 0 && position > separator)) return arg
    const [name, other] = names.split(' ').filter((each) => each.startsWith(start))
    return name && !other ? { ...arg, text: `--${name}${value}` } : arg
  })
}
