/** "Failed (offline, before the last edit)": a result's title with all that limits its worth. */
export function marked(
  title: string,
  { offline, stale }: { offline: boolean; stale: boolean },
  staleAs = 'before the last edit',
): string {
  const marks = [...(offline ? ['offline'] : []), ...(stale ? [staleAs] : [])];
  return marks.length > 0 ? `${title} (${marks.join(', ')})` : title;
}
