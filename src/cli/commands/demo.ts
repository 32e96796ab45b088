import { HOSTS } from '../../hosts/index.ts'
import { command } from '../../terminal/command.ts'
import { paint, print } from '../../terminal/output.ts'
import { PROJECTS, SCENES } from '../demo/scenes.ts'
import { Stage } from '../demo/stage.ts'

export const demo = command(
  'demo',
  'Watch Belay work, in a throwaway home and with no agent needed',
  'demo',
).action(async () => {
  const [first, second = first] = HOSTS
  const stage = new Stage()
  try {
    print(paint('dim', "The agents are played by a script; Belay's answers are real."))
    stage.belay('.', 'init', '--yes', '--host', first.id, '--host', second.id)
    for (const project of PROJECTS) stage.run(project, 'git', 'init', '--quiet')
    for (const [index, scene] of SCENES.entries()) {
      print('', paint('bold', `${index + 1}. ${scene.title}`))
      await scene.play(stage, first, second)
    }
    print('', 'Nothing of yours was touched. To wire your own agents, run `belay init`.')
  } finally {
    stage.clear()
  }
})
