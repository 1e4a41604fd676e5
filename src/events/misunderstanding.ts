import * as s from '../base/data/shape';
import type { Alignment } from './mental-model';

/** What one side took to be so. Code has found `quote` in the message or call of that index. */
const view = s.fields({ believes: s.text, event: s.whole, quote: s.text });

/** What a model found, looking back over a whole conversation. It decides nothing. */
export type Misunderstanding = s.TypeOf<typeof misunderstanding>;
export const misunderstanding = s.fields({
  /** The index of the event at which the two parted. */
  event: s.whole,
  reason: s.word<Alignment>(),
  /** A few words that would fit the same misunderstanding with another customer. */
  topic: s.text,
  tool: s.maybe(s.text),
  customer: view,
  agent: view,
  /** The index of the event that cleared it up. */
  repairedAt: s.maybe(s.whole),
  /** The sentence that is concerned, or else the one that the prompt lacks. */
  prompt: s.maybe(
    s.fields({ quote: s.text, file: s.maybe(s.text), line: s.maybe(s.whole), missing: s.mark }),
  ),
});
