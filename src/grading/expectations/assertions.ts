import { isObject, type JsonObject } from '../../base/data/json';
import { sentence } from '../../base/text/wording';
import type { Check } from '../../events/events';
import type { Task } from '../../suite/suite';
import { findingOf, SuiteFault } from '../../world/fault';
import { callFunction, type World } from '../../world/world';
import { showCall, showSide } from '../explain';

/** Calls the task's `asserts` in order on the world as the episode left it. */
export async function checkAssertions(
  task: Task,
  start: World,
  state: JsonObject,
  signal: AbortSignal,
): Promise<Check[]> {
  let world = { ...start, state };
  const checkOne = async ({ call, args, is }: Task['expect']['asserts'][number], index: number) => {
    const place = `asserts.${index}`;
    const written = showCall({ tool: call, args });
    const check = { place, title: `${written} is ${is}` };
    try {
      const done = await callFunction(world, call, args, signal);
      const { ok, output: given } = done.result;
      const { holds: output = given, detail } = isObject(given) ? given : ({} as JsonObject);
      world = done.world;
      if (!ok || typeof output !== 'boolean') {
        const cause = ok ? `gives ${showSide(output)}, not true or false` : `fails: ${output}`;
        throw new SuiteFault(
          task.places[place] ?? task.location,
          sentence(`${call} ${cause}`),
          'assertion',
        );
      }
      if (typeof detail === 'string') return { ...check, holds: output === is, detail };
      return output === is
        ? { ...check, holds: true }
        : { ...check, holds: false, detail: `At the end ${written} is ${output}.` };
    } catch (thrown) {
      const finding = findingOf(thrown);
      return { ...check, holds: null, detail: finding.message, finding };
    }
  };
  const checks: Check[] = [];
  for (const [index, one] of task.expect.asserts.entries()) checks.push(await checkOne(one, index));
  return checks;
}
