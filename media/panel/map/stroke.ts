import { count } from '../../../src/base/text/wording';
import { type Cell, cellsOf, without } from '../../../src/world/domains/map-task/grid';

export interface Stroke {
  added: Cell[];
  erased: Cell[];
}

export function strokeOf(before: string, after: string): Stroke {
  const [old, now] = [cellsOf(before), cellsOf(after)];
  return { added: without(now, old), erased: without(old, now) };
}

export function showStroke({ added, erased }: Stroke): string {
  const parts = [
    added.length > 0 && `${count(added.length, 'cell')} drawn`,
    erased.length > 0 && `${count(erased.length, 'cell')} erased`,
  ];
  return parts.filter(Boolean).join(', ') || 'no change';
}
