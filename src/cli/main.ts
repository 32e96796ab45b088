// The command line's entry. `belay observe` is for the one-shot entry alone, and sets up no commands.
import { currentHome } from '../system/home.ts'

if (process.argv[2] === 'observe') {
  import('../runtime/observe-later.ts').then((later) => later.observeFromStdin(currentHome()))
} else {
  import('./program.ts').then(({ main }) => main())
}
