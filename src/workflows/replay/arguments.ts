// Which arguments of a logged call another agent would pass too.

import { asText, type JsonObject, leaves } from '../../base/data/json';
import { propertiesOf, requiredOf } from '../../base/data/json-schema';
import { mentionsIn } from '../../base/words/mentions';
import type { EpisodeEvent, Result } from '../../events/events';
import type { ToolInfo } from '../../world/domain';
import { partialProblem } from '../../world/validator';

/**
 * Leaves out a phrase that the agent was never given, which is its own wording, and of a look-up
 * the options that it chose itself, such as a page's size.
 */
export function essentialArguments(
  call: Result,
  tool: ToolInfo,
  events: readonly EpisodeEvent[],
): JsonObject {
  const given = events.slice(0, events.indexOf(call)).flatMap((event) => {
    if (event.type === 'result') return asText(event.output);
    return event.type === 'message' && event.by === 'user' ? event.said : [];
  });
  const isGiven = mentionsIn(given.join('\n'));
  const isOwn = (key: string, value: string | number | boolean) => {
    const isOption = tool.effect === 'read' && !requiredOf(tool.parameters).includes(key);
    if (typeof value === 'string') return /\p{L}\s+\p{L}/u.test(value) && !isGiven(value);
    return isOption && (typeof value === 'boolean' || !isGiven(String(value)));
  };
  return Object.fromEntries(
    Object.entries(soundArguments(call.args, tool)).filter(
      ([key, value]) => value !== null && !leaves(value).some(([, leaf]) => isOwn(key, leaf)),
    ),
  );
}

/** A task that names an argument which the tool would refuse does not load. */
export function soundArguments(args: JsonObject, tool: ToolInfo): JsonObject {
  return Object.fromEntries(
    Object.entries(args).filter(([key, value]) => isSound({ [key]: value }, tool)),
  );
}

export function isSound(args: JsonObject, { parameters }: ToolInfo): boolean {
  const known = propertiesOf(parameters);
  if (known.size > 0 && Object.keys(args).some((key) => !known.has(key))) return false;
  try {
    return !partialProblem(parameters, args);
  } catch {
    // The loader names a schema that cannot be used.
    return true;
  }
}
