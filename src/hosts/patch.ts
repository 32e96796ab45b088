export interface PatchedFile {
  /** `move` names the new path of the file that is updated just before it. */
  action: 'add' | 'update' | 'delete' | 'move'
  path: string
}

const FILE_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm

/** The files that a patch for the `apply_patch` tool names, as it writes them. */
export function patchedFiles(patch: string): PatchedFile[] {
  return [...patch.matchAll(FILE_HEADER)].map(([, header = '', path = '']) => ({
    action: header.split(' ')[0]?.toLowerCase() as PatchedFile['action'],
    path: path.trim(),
  }))
}
