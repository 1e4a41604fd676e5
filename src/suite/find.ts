import { type Dirent, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { folderAround } from './bounds';

/** The text of files that are edited and not saved, by absolute path. */
export type Unsaved = Readonly<Record<string, string>>;

export type FileKind = 'config' | 'domain' | 'task' | 'persona' | 'rules';

/** The name of a folder's rehearse.yaml as it is spelt there, if the folder is a suite. */
export function configIn(dir: string): string | undefined {
  return configAmong(entriesOf(dir));
}

/** The suite that a file or folder belongs to: the nearest at or above it. */
export function suiteAround(path: string): string | undefined {
  const start = resolve(path);
  const isFolder = statSync(start, { throwIfNoEntry: false })?.isDirectory();
  return folderAround(isFolder ? start : dirname(start), configIn);
}

/** The files of tasks, personas and rules that a suite owns: all below it, down to the next suite. */
export function ownedFiles(dir: string, below = ''): string[] {
  const entries = entriesOf(join(dir, below));
  if (below && configAmong(entries)) return [];
  return entries
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .flatMap((entry) => {
      const path = below + entry.name;
      if (entry.isDirectory()) return ownedFiles(dir, `${path}/`);
      const kind = kindOfFile(path);
      return (kind && kind !== 'config' && kind !== 'domain') || isMisnamed(path) ? [path] : [];
    });
}

function configAmong(entries: readonly Dirent[]): string | undefined {
  return entries
    .map(({ name }) => name)
    .sort()
    .find((name) => kindOfFile(name) === 'config');
}

function entriesOf(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function kindOfFile(path: string): FileKind | undefined {
  if (/(^|[\\/])rehearse\.ya?ml$/i.test(path)) return 'config';
  return /\.(domain|task|persona|rules)\.ya?ml$/i.exec(path)?.[1]?.toLowerCase() as
    | FileKind
    | undefined;
}

/** `tasks/refund.task.yaml` is "refund". */
export function stemOf(path: string): string {
  return path.replace(/^.*[\\/]/, '').replace(/\.\w+\.ya?ml$/i, '');
}

/** A near miss such as `refunds.tasks.yaml`, which would otherwise be passed over in silence. */
export function isMisnamed(path: string): boolean {
  return /(\.(tasks|personas|rule)|(^|\/)rules)\.ya?ml$/i.test(path);
}

/** Files that are linted as prompts even outside a suite. */
export function isPromptFile(path: string): boolean {
  return /\.(prompt\.md|prompty)$/i.test(path);
}

/** The names for which the Explorer's menu offers to create tests. */
export function isLikelyPrompt(path: string): boolean {
  return /(prompt|instructions|policy|system)[^\\/]*\.(md|txt|j2|jinja2?)$|\.prompty$/i.test(path);
}
