import { otherTools, type ToolTable } from '../tools.ts'

export const TOOLS: ToolTable = {
  Bash: { kind: 'execute', command: 'command' },
  // Codex fires no event for this yet.
  write_stdin: {
    kind: 'execute',
    command: 'chars',
    isCommandOptional: true,
    parseKeys: (keys) => keys.replaceAll('\r', '\n'),
  },
  apply_patch: { kind: 'edit', patch: 'command' },
  view_image: { kind: 'read', paths: 'path' },
  update_plan: { kind: 'think' },
  // `exec` runs JavaScript that can only call other tools, and each of those calls fires an event.
  ...otherTools('exec', 'wait', 'web_search', 'list_agent_models'),
  ...otherTools('request_user_input_async', 'send_message_to_user_async'),
  ...otherTools('list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource'),
  ...namespace('clock', 'curr_time', 'sleep'),
  ...namespace('goals', 'create_goal', 'get_goal', 'update_goal'),
  ...namespace('message_user', 'request_user_input'),
  ...namespace('collaboration', 'spawn_agent', 'wait_agent', 'interrupt_agent', 'list_agents'),
  ...namespace('collaboration', 'send_message', 'followup_task'),
  ...namespace('multi_agent_v1', 'spawn_agent', 'wait_agent', 'resume_agent', 'close_agent'),
  ...namespace('multi_agent_v1', 'send_input'),
}

/** A payload joins a tool's name to its namespace with nothing between them. */
function namespace(prefix: string, ...names: string[]): ToolTable {
  return otherTools(...names.map((name) => prefix + name))
}
