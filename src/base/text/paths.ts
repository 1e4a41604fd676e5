import { isAbsolute, relative, sep } from 'node:path';

// VS Code writes a drive letter in lower case, and a suite may not. On Windows `relative` ignores
// letter case, as the file system does.

export function isSamePath(a: string, b: string): boolean {
  return relative(a, b) === '';
}

export function isAtOrBelow(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The command line takes a suite's file names in any letter case, and VS Code's globs do not. */
export function inAnyCase(glob: string): string {
  return glob.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/** The way from a folder to a file, written alike on every system. */
export function slashedPath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
