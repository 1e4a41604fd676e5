export type FileKind = 'config' | 'domain' | 'task' | 'persona';

export function kindOfFile(path: string): FileKind | undefined {
  if (/(^|[\\/])rehearse\.ya?ml$/i.test(path)) return 'config';
  return /\.(domain|task|persona)\.ya?ml$/i.exec(path)?.[1]?.toLowerCase() as FileKind | undefined;
}

/** `tasks/refund.task.yaml` is "refund". */
export function stemOf(path: string): string {
  return path.replace(/^.*[\\/]/, '').replace(/\.\w+\.ya?ml$/i, '');
}

/** A near miss such as `refunds.tasks.yaml`, which would otherwise be passed over in silence. */
export function isMisnamed(path: string): boolean {
  return /\.(tasks|personas)\.ya?ml$/i.test(path);
}

/** Files that are linted as prompts even outside a suite. */
export function isPromptFile(path: string): boolean {
  return /\.(prompt\.md|prompty)$/i.test(path);
}
