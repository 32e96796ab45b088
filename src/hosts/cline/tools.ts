import type { Tool } from '../../core/events.ts'
import type { HostEvent } from '../../core/host.ts'
import { isFields, text } from '../../core/json.ts'
import { otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  // The client sends each of a call's commands as a call of its own.
  run_commands: { kind: 'execute', command: 'command' },
  read_files: { kind: 'read', findPaths },
  editor: { kind: 'edit', paths: 'path' },
  apply_patch: { kind: 'edit', patch: 'input' },
  search_codebase: { kind: 'search' },
  fetch_web_content: { kind: 'fetch' },
  web_search: { kind: 'fetch' },
  switch_to_act_mode: { kind: 'switch_mode' },
  ...otherTools('ask_question', 'skills', 'tasks', 'submit_and_exit'),
  ...otherTools('spawn_agent', 'ux_verifier'),
  ...otherTools('team_spawn_teammate', 'team_shutdown_teammate', 'team_status', 'team_cleanup'),
  ...otherTools('team_task', 'team_run_task', 'team_cancel_run', 'team_list_runs'),
  ...otherTools('team_await_runs', 'team_send_message', 'team_broadcast', 'team_read_mailbox'),
  ...otherTools('team_mission_log', 'team_create_outcome', 'team_finalize_outcome'),
  ...otherTools('team_list_outcomes', 'team_attach_outcome_fragment'),
  ...otherTools('team_review_outcome_fragment'),
}

/** Cline takes the files in a dozen shapes. In each, all text but a line number is a path. */
function findPaths(input: unknown): unknown[] {
  if (Array.isArray(input)) return input.flatMap(findPaths)
  if (!isFields(input)) return [input]
  const { start_line: _start, end_line: _end, ...rest } = input
  return Object.values(rest).flatMap(findPaths)
}

/** An MCP tool is named `server__tool`. */
export function findMcp({ payload }: HostEvent): Tool['mcp'] {
  const [, server, tool] = text(payload.tool_name)?.match(/^(.+?)__(.+)$/) ?? []
  return server && tool ? { server, tool } : undefined
}
