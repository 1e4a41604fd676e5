/** "Failed (offline, before the last edit)": a result's title with all that limits its worth. */
export function marked(
  title: string,
  {
    offline,
    stale,
    backend,
    overruled,
  }: { offline: boolean; stale?: boolean; backend?: string; overruled?: object },
  staleAs = 'before the last edit',
): string {
  const marks = [
    overruled && 'overruled',
    offline && 'offline',
    backend && `${backend} voice`,
    stale && staleAs,
  ].filter(Boolean);
  return marks.length > 0 ? `${title} (${marks.join(', ')})` : title;
}
