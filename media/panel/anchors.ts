export function anchor(index: number): string {
  return `event-${index}`;
}

export function goToEvent(index: number): void {
  const element = document.getElementById(anchor(index));
  element?.scrollIntoView({ block: 'center' });
  element?.focus();
}
