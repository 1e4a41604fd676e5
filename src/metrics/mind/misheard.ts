// The one sign of a misunderstanding that is certain.

import { holdsValue } from '../../base/words/mentions';
import { soundOf } from '../../base/words/spoken';
import type { EpisodeAction } from './actions';

/** A message that arrived otherwise than it was said. */
interface Garbled {
  said: string;
  heard: string;
  sound: string;
}

const ARGUMENT = /"([^"]{3,80})"/g;

/** The first call of the agent's with a value that was heard but never said, and the call that put it right, if it failed and one did. */
export function misheardCall(actions: readonly EpisodeAction[]) {
  const garbled: Garbled[] = [];
  let first: { call: EpisodeAction; value: string } | undefined;
  for (const action of actions) {
    const { side, content, heard, tool, error } = action;
    if (heard !== undefined) garbled.push({ said: content, heard, sound: soundOf(heard) });
    if (!tool || side !== 'agent' || garbled.length === 0) continue;
    const value = misheardIn(content, garbled);
    if (value !== undefined) first ??= { call: action, value };
    else if (first?.call.error !== undefined && first.call.tool === tool && error === undefined)
      return { ...first, repairedAt: action.event };
  }
  return first && { ...first, repairedAt: undefined };
}

function misheardIn(call: string, garbled: readonly Garbled[]): string | undefined {
  for (const [, value = ''] of call.matchAll(ARGUMENT)) {
    // Most arguments were never spoken, and this rough sound spares them the exact test.
    const rough = value
      .toLowerCase()
      .replace('@', 'at')
      .replace(/[^\p{L}\p{N}]/gu, '');
    const isSlip = ({ said, heard, sound }: Garbled) =>
      sound.includes(rough) &&
      !said.includes(value) &&
      holdsValue(heard, value) &&
      !holdsValue(said, value);
    if (garbled.slice(-4).some(isSlip)) return value;
  }
  return undefined;
}
