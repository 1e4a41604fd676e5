/** "Failed (offline, before the last edit)": a result's title with all that limits its worth. */
export function marked(
  title: string,
  { offline, stale, backend }: { offline: boolean; stale?: boolean; backend?: string },
  staleAs = 'before the last edit',
): string {
  const marks = [offline && 'offline', backend && `${backend} voice`, stale && staleAs].filter(
    Boolean,
  );
  return marks.length > 0 ? `${title} (${marks.join(', ')})` : title;
}
