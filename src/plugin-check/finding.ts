import { clip, plainJson } from '../core/text.ts'

const PIN = 'then run the check with --pin and commit the pin file.'

/** Each rule's id, which scripts may rely on, and its remedy. */
export const REMEDIES = {
  'unpinned-file': `Review the file, ${PIN}`,
  'changed-file': `Restore the file, or review the change, ${PIN}`,
  'unpinned-event': `Remove the event, or review it, ${PIN}`,
  'unpinned-matcher': `Restore the matcher, or review it, ${PIN}`,
  'unpinned-manifest': `Remove "hooks", or review them, ${PIN}`,
  'stale-pin': `Restore the file, or confirm that it should go, ${PIN}`,
  'default-hook-file': 'Rename it, and name it under "hooks" in the manifest of its one host.',
  'wrong-manifest': 'Remove "hooks" from this manifest.',
  'inline-hooks': 'Move the hooks to a file, and give its path under "hooks" in the manifest.',
  'marketplace-hooks': 'Remove "hooks" here. Only the plugin\'s own manifest may name hooks.',
  'background-command': 'Remove it. It runs unasked, and no timeout ends it.',
  'handler-type': 'Use a handler of type "command".',
  'extra-field': 'Remove the field.',
  timeout: 'Set "timeout" to a number of seconds, above 0 and at most 10.',
  command: 'Write sh, the quoted path of a bundled script from the root variable, and plain words.',
  'network-tool': 'Remove it, from comments too. Reach the network through an MCP server.',
  interpreter: 'Remove it, from comments too. Write the hook in shell.',
  executable: 'Clear the bit with chmod a-x, and run scripts through sh.',
  'version-mismatch': 'Give every manifest and marketplace entry of the plugin one version.',
  'path-escape': 'Use a relative path with forward slashes that stays inside the folder.',
  'link-escape': 'Put the file itself there, or use a relative link that stays inside.',
  'missing-file': 'Add it, or correct the path.',
  'no-manifest': 'Give the folder of a plugin or a marketplace, or add its manifest.',
  malformed: 'Correct the file.',
  unreadable: 'Put a readable, regular file there, or remove it.',
  'too-large': 'Make it smaller, or take it out of the package.',
} as const

export type RuleId = keyof typeof REMEDIES

export interface SourceLocation {
  /** From the checked folder, with `/` between its parts. */
  file: string
  line?: number
}

export interface Finding extends SourceLocation {
  rule: RuleId
  message: string
  remedy: string
  /** The maintainer's reason, if the pin file accepts it. */
  accepted?: string
}

export function finding(rule: RuleId, { file, line }: SourceLocation, message: string): Finding {
  return { file, line, rule, message, remedy: REMEDIES[rule] }
}

/** Text from the package, short and safe to show. */
export function quoted(text: string): string {
  return plainJson(clip(text, 120))
}
