/**
 * One simple command that a command line would run, with its wrappers taken off. A command of
 * PowerShell or cmd is given as the POSIX command that does the same: `rm` for `Remove-Item`.
 *
 * @example
 * const isPush = ({ program, args }: Command) => program === 'git' && args[0] === 'push'
 */
export interface Command {
  /** Without its folder: `rm` for `sudo /bin/rm`. */
  program: string
  /** The path that it is run by, as written, unless that is in a system folder such as `/usr/bin`. */
  path?: string
  /** The absolute path of the script file that it stands in, if it is not on the line itself. */
  script?: string
  /**
   * Unquoted, with `~`, braces and known variables expanded. Globs and unknown parts stay as
   * written. Git's own options before its subcommand are taken off, and `-C` goes into `cwd`.
   */
  args: string[]
  /** The positions in `args` of those that the shell would match against file names. */
  globs: number[]
  /** The positions of those with a part that is known only at run time, such as `$X` or `$(date)`. */
  unknown: number[]
  /** Where it runs. Absent if that is known only at run time. */
  cwd?: string
  /** The wrappers that it runs under, outermost first, such as `sudo`, `xargs` or `docker exec`. */
  via: string[]
  /** It runs in a container or on another machine, so its paths are not this machine's. */
  isRemote: boolean
  /** The variables set for it, on its own line or earlier. */
  env: Record<string, string>
  /** The absolute paths that it reads with `<`. */
  reads: string[]
  /** The absolute paths that it writes with `>` or `>>`. */
  writes: string[]
  /** Those of `writes` that are emptied first. */
  truncates: string[]
  /** Its standard input, where the line spells it out: a heredoc, a here-string or an `echo`. */
  input?: string
  /** Where its standard output goes. `captured` is into a substitution. */
  output: 'terminal' | 'file' | 'pipe' | 'captured'
  /** The position, in the list of commands, of the one that takes its piped or captured output. */
  into?: number
  /** The position of the latest command that must succeed for this one to run, as in `a && b`. */
  after?: number
  /** The position of the command on the line that starts it, as a script's or `find -exec`'s are. */
  parent?: number
  /** The line was too long or too deeply nested to work out this command's words or folder. */
  isApproximate?: boolean
}
