// What a shared session writes outside its cells' folders belongs to no case. A run in which any server leaves such
// files gains one more case, with no steps, whose answer they are.

export const SHARED_FILES_SUITE = "(shared session)";

export function isSharedFiles({ id }: { id: string }): boolean {
  return id.startsWith(`${SHARED_FILES_SUITE}/`);
}
