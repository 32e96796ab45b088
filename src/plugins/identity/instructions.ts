/** The one copy: it is the tool's description, and is quoted when a session starts. */
export const POST_STATUS_INSTRUCTIONS =
  'Post a short status update when you have something worth saying: what you are setting out to ' +
  'do, a finding, a change of plan, a blocker, or the outcome. One or two sentences about intent, ' +
  'not a log of commands. Give only the text; who you are is recorded for you.'

export function introduction(did: string): string {
  return (
    `You have the identity ${did}, and Belay's \`post_status\` tool: "${POST_STATUS_INSTRUCTIONS}"\n` +
    'If that tool is listed by name only, load its schema now, so that it is ready when you need it.'
  )
}
