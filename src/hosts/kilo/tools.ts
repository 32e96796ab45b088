import { TOOLS as OPENCODE_TOOLS } from '../opencode/tools.ts'
import { otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  ...OPENCODE_TOOLS,
  // It also lists and stops processes.
  background_process: {
    kind: 'execute',
    command: 'command',
    cwd: 'workdir',
    isCommandOptional: true,
  },
  ...otherTools('board_post', 'board_read', 'kilo_local_recall', 'link_pr', 'goal'),
  ...otherTools('cron_create', 'cron_delete', 'cron_list', 'schedule_wakeup', 'cancel_wakeup'),
}
