export interface PatchedFile {
  /** `move` names the new path of the file that is updated just before it. */
  action: 'add' | 'update' | 'delete' | 'move'
  path: string
  /** The text between its header and the next. */
  body: string
}

const FILE_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm

/** The files that a patch for the `apply_patch` tool names, as it writes them. */
export function patchedFiles(patch: string): PatchedFile[] {
  const headers = [...patch.matchAll(FILE_HEADER)]
  return headers.map(({ 0: line, 1: header = '', 2: path = '', index }, position) => ({
    action: header.split(' ')[0]?.toLowerCase() as PatchedFile['action'],
    path: path.trim(),
    body: patch.slice(index + line.length, headers[position + 1]?.index),
  }))
}
