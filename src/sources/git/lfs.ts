import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(.*\n)*oid sha256:/;
const LARGEST_POINTER = 1024;

/** A checkout that refuses to pass off a Git LFS pointer as the file that it stands for. */
export function refusingPointers(files: FileTree): FileTree {
  return {
    ...files,
    read(path) {
      const bytes = files.read(path);
      if (bytes.length > LARGEST_POINTER || !POINTER.test(Buffer.from(bytes).toString('latin1'))) return bytes;
      const reason = `${files.show(path)} is kept in Git LFS, and its content was not fetched`;
      throw new KustardError(reason, undefined, 'Commit the file without LFS.');
    },
  };
}
