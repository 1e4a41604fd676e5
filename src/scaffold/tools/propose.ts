import type { JsonObject } from '../../data/json';
import { refusalOf, sampleArguments } from '../samples/by-schema';
import { type AccessGuess, guessAccess } from './access';
import { type Definition, type EffectGuess, guessEffect } from './effect';

/** A tool with all that is guessed about it. */
export interface ProposedTool extends Definition, EffectGuess {
  access: AccessGuess | undefined;
  args: JsonObject;
  /** Why `args` would be refused, if no valid ones could be made up. */
  refusal: string | undefined;
}

export function proposeTool(
  { name, description, parameters }: Definition,
  today: Date,
): ProposedTool {
  const definition = { name, description, parameters };
  const guess = guessEffect(definition);
  const args = sampleArguments(parameters, today);
  const access = guessAccess(definition, guess);
  return { ...definition, ...guess, access, args, refusal: refusalOf(parameters, args) };
}

export function identifies({ access }: ProposedTool): boolean {
  return access?.key === 'identifies';
}
