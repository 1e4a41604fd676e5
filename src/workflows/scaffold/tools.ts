import { type Json, type JsonObject, leaves } from '../../base/data/json';
import { tokens } from '../../base/words/tokens';
import {
  type Definition,
  type EffectGuess,
  guessEffect,
} from '../../suite/domain/guess-effect';
import { filler } from './sample-by-name';
import { refusalOf, sampleArguments, sampleOptions } from './sample-by-schema';
import { type AccessGuess, guessAccess } from './tools/access';

/** A tool with all that is guessed about it. */
export interface ProposedTool extends Omit<Definition, 'effect'>, EffectGuess {
  access: AccessGuess | undefined;
  args: JsonObject;
  /** The arguments, optional ones too, that make sense as things that a customer knows. */
  facts: JsonObject;
  /** Why `args` would be refused, if no valid ones could be made up. */
  refusal: string | undefined;
}

export function proposeTool(
  { name, description, parameters, effect }: Definition,
  today: Date,
): ProposedTool {
  const definition = { name, description, parameters, effect };
  const guess = guessEffect(definition);
  const args = sampleArguments(parameters, today);
  const access = guessAccess(definition, guess);
  const facts = Object.fromEntries(
    Object.entries({ ...args, ...sampleOptions(parameters, today) }).filter(makesSense),
  );
  return { ...definition, ...guess, access, args, facts, refusal: refusalOf(parameters, args) };
}

function makesSense([name, value]: [string, Json]): boolean {
  const said = leaves(value).map(([, leaf]) => String(leaf));
  return (
    value !== filler(name) &&
    said.length > 0 &&
    said.every((text) => tokens(text).length > 0 && !text.includes('{{'))
  );
}

export function identifies({ access }: ProposedTool): boolean {
  return access?.key === 'identifies';
}
