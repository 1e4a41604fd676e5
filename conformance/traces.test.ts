import { beforeAll, describe, expect, test } from 'vitest';
import { diff } from '../src/base/data/diff';
import { startOf } from '../src/base/text/finding';
import { findFolder, loadDomain, readData } from '../src/formats/tau2/data';
import { setUp } from '../src/world/set-up';
import { applyChanges } from '../src/world/state';
import { callFunction, createWorld, perform } from '../src/world/world';
import { DATA, readJson, readLines } from './shared';

const { signal } = new AbortController();

describe.each(['retail', 'telecom'])('%s traces', (name) => {
  const tasks = readJson(`data/${name}/tasks.json`);
  let domain;
  beforeAll(async () => {
    const folder = findFolder(DATA, name);
    domain = await loadDomain(folder, await readData(folder));
  });

  test.each(readLines(`traces/${name}.jsonl`))('$name', async ({ task, calls }) => {
    const actions = tasks.find(({ id }) => id === task)?.initial_state.initialization_actions ?? [];
    const steps = actions.map((action) => ({
      call: action.func_name,
      args: action.arguments,
      location: startOf(''),
    }));
    let world = await setUp(
      createWorld(domain, new Date('2025-02-25')),
      { setup: steps, location: startOf('') },
      signal,
    );
    const exact = { ...domain.compare, tolerance: 0 };

    for (const [index, { by = 'agent', tool, args, error, result, changes }] of calls.entries()) {
      const step = `call ${index}, ${tool}(${JSON.stringify(args)})`;
      const side =
        by === 'agent' || by === 'user'
          ? by
          : domain.tools.find(({ info }) => info.name === tool)?.info.side;
      const done = side
        ? await perform(world, { by: side, tool, args }, signal)
        : await callFunction(world, tool, args, signal);
      expect(done.result.ok, `${step} gave ${JSON.stringify(done.result.output)}`).toBe(!error);
      expect(diff(applyChanges(world.state, changes), done.world.state, exact), step).toEqual([]);
      // The wording of a message is free, but data is not.
      const isWording = typeof result === 'string' && tool === 'transfer_to_human_agents';
      if (result !== undefined && !isWording) {
        const { output } = done.result;
        const expected = JSON.parse(JSON.stringify(result));
        expect(output?.message ? { ...output, message: undefined } : output, step).toEqual(
          expected,
        );
      }
      world = done.world;
    }
  });
});
