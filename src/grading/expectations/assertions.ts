import { isObject, type JsonObject } from '../../base/data/json';
import { sentence } from '../../base/text/wording';
import type { Check } from '../../events/events';
import type { Task } from '../../suite/suite';
import { findingOf, SuiteFault } from '../../world/fault';
import { callFunction, type World } from '../../world/world';
import { showCall, showSide } from '../explain';
import { checkOf } from './call-checks';

/** Calls the task's `asserts` in order on the world as the episode left it. */
export async function checkAssertions(
  task: Task,
  start: World,
  state: JsonObject,
  signal: AbortSignal,
): Promise<Check[]> {
  let world = { ...start, state };
  const checks: Check[] = [];
  for (const [index, { call, args, is }] of task.expect.asserts.entries()) {
    const place = `asserts.${index}`;
    const written = showCall({ tool: call, args });
    const title = `${written} is ${is}`;
    try {
      const done = await callFunction(world, call, args, signal);
      const { ok, output: given } = done.result;
      const { holds: output = given, detail } = isObject(given) ? given : ({} as JsonObject);
      world = done.world;
      if (!ok || typeof output !== 'boolean') {
        const cause = ok ? `gives ${showSide(output)}, not true or false` : `fails: ${output}`;
        const location = task.places[place] ?? task.location;
        throw new SuiteFault(location, sentence(`${call} ${cause}`), 'assertion');
      }
      const failure = output !== is && { detail: `At the end ${written} is ${output}.` };
      checks.push({
        ...checkOf(place, title, failure),
        ...(typeof detail === 'string' && { detail }),
      });
    } catch (thrown) {
      const finding = findingOf(thrown);
      checks.push({ place, title, holds: null, detail: finding.message, finding });
    }
  }
  return checks;
}
