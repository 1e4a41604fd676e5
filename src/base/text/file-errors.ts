import { messageOf } from './wording';

export const BACKSLASH =
  'Between double quotes a backslash starts an escape. Use single quotes, or / in a path';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  // Windows has its own codes for these.
  EPERM: 'permission is denied',
  EBUSY: 'another program has locked it',
};

export function cannotRead(file: string, thrown: unknown): string {
  const cause = CAUSES[(thrown as NodeJS.ErrnoException).code ?? ''] ?? messageOf(thrown);
  // YAML makes a line break of the `\n` in "prompts\new.md".
  if (/\p{Cc}/u.test(file)) return `Cannot read ${JSON.stringify(file)}: ${cause}. ${BACKSLASH}.`;
  return `Cannot read ${file}: ${cause}.`;
}
