/** The names of the folders, from the top, that all of these paths lie in. */
export function sharedFolders(paths: readonly string[]): string[] {
  const folders = (paths[0] ?? '').split('/').slice(0, -1);
  while (folders.length && !paths.every((path) => path.startsWith(`${folders.join('/')}/`))) folders.pop();
  return folders;
}
