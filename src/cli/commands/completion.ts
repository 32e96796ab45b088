import { Argument, type Command } from 'commander'
import { command } from '../../terminal/command.ts'
import { print } from '../../terminal/output.ts'
import { candidatesFor } from '../complete.ts'

/** Each only asks `belay complete`, so none goes stale when Belay is upgraded. */
const SCRIPTS = {
  bash: `_belay() {
  local IFS=$'\\n'
  COMPREPLY=($(belay complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" | cut -f1))
}
complete -o default -F _belay belay`,
  zsh: `_belay() {
  local -a found=(\${(f)"$(belay complete -- "\${(@)words[2,CURRENT]}" | tr '\\t' :)"})
  if (($#found)); then _describe belay found; else _files; fi
}
compdef _belay belay`,
  fish: `function __belay_complete
  set -l last (commandline -ct)
  belay complete -- (commandline -opc)[2..] "$last" | string match '?*'
  or __fish_complete_path "$last"
end
complete -c belay -f -a '(__belay_complete)'`,
}

export const completion = command(
  'completion',
  'Print a script that completes commands and options in your shell',
  'completion bash > ~/.local/share/bash-completion/completions/belay',
  'completion fish | source',
)
  .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(SCRIPTS)))
  .action((shell: keyof typeof SCRIPTS) => print(SCRIPTS[shell]))

export const complete = command(
  'complete [words...]',
  'List what may stand in place of the last word, for the completion scripts',
  'complete -- memory se',
).action((words: string[], _options: object, self: Command) => {
  for (const { word, summary } of candidatesFor(self.parent ?? self, words)) {
    print(summary ? `${word}\t${summary}` : word)
  }
})
