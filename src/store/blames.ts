import { either, fields, list, maybe, number, oneOf, text, whole } from '../base/data/shape';
import type { Blame } from '../events/blame';
import { place } from '../events/shapes/parts';
import { type Notes, readNotes, storeNote } from './notes';

const cause = fields({
  ...place,
  text,
  effect: number,
  trials: whole,
  failures: fields({ with: whole, without: whole }),
  p: number,
  twin: maybe(fields({ file: text, line: whole })),
});

const CAUSES: Notes = {
  name: 'causes',
  version: 1,
  shape: fields({
    run: text,
    episode: text,
    task: text,
    model: text,
    failure: fields({ message: whole, deed: text, kind: maybe(text), cause: maybe(text) }),
    outcome: oneOf('found', 'not-repeated', 'no-sentence', 'together', 'inconclusive'),
    baseline: fields({ failures: whole, trials: whole }),
    causes: list(cause),
    calls: whole,
    cost: either(number, oneOf(null)),
  }),
};

/** A search that was cut short is not kept, so that it cannot hide one that finished. */
export function storeBlame(suiteDir: string, blame: Blame): void {
  if (blame.outcome !== 'stopped') storeNote(suiteDir, CAUSES, blame);
}

/** Oldest first. */
export function readBlames(suiteDir: string): Promise<Blame[]> {
  return readNotes<Blame>(suiteDir, CAUSES);
}
