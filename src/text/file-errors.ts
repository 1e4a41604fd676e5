import { messageOf } from './wording';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export function cannotRead(file: string, thrown: unknown): string {
  const cause = CAUSES[(thrown as NodeJS.ErrnoException).code ?? ''] ?? messageOf(thrown);
  return `Cannot read ${file}: ${cause}.`;
}
