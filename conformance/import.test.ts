import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../src/suite/load';
import { rehearse } from '../test/support/cli';
import { workspace } from '../test/support/workspace';
import { DATA, readJson, readLines } from './shared';

async function imported(domain) {
  const dir = workspace();
  expect((await rehearse(['import', 'tau2', DATA, '--domain', domain, '--out', dir])).code).toBe(0);
  const { code, json } = await rehearse(['check', dir, '--json']);
  expect(code).toBe(0);
  const named = (rule) => [
    ...new Set(
      json.findings
        .filter((one) => one.rule === rule)
        .map(({ message }) => /"([^"]+)"(?= fails|\.)/.exec(message)[1]),
    ),
  ];
  return {
    dir,
    named,
    findings: json.findings,
    sources: readJson(`data/${domain}/tasks.json`),
    ...(await loadSuite(dir).then(({ tasks, tools }) => ({ tasks, tools }))),
  };
}

const callsOf = (actions) =>
  actions.map(({ tool, name, args, arguments: given }) => [tool ?? name, args ?? given]);

test.each(['retail', 'telecom'])(
  '%s: all tasks load as they were, and the stand-in fails none',
  async (domain) => {
    const { dir, tasks, tools, sources } = await imported(domain);
    expect(tasks.map(({ id, task }) => [id, callsOf(task.expect.actions)])).toEqual(
      sources.map(({ id, evaluation_criteria }) => [id, callsOf(evaluation_criteria.actions)]),
    );
    const { test: heldOut } = readJson(`data/${domain}/split_tasks.json`);
    expect(
      tasks
        .filter(({ task }) => task.spec.tags.includes('test'))
        .map(({ id }) => id)
        .sort(),
    ).toEqual(heldOut.sort());
    expect(tools.map(({ info }) => info.name)).not.toContain('change_plan');

    const { json } = await rehearse(['run', dir, '--json']);
    const judged = sources.filter(
      ({ evaluation_criteria: { nl_assertions, reward_basis } }) =>
        nl_assertions?.length && reward_basis.includes('NL_ASSERTION'),
    );
    expect(
      json.episodes
        .filter(({ verdict }) => verdict !== 'passed')
        .map(({ task, verdict }) => [task, verdict]),
    ).toEqual(judged.map(({ id }) => [id, 'ungraded']));
  },
);

test('retail: check names the tasks that the traces show to be flawed', async () => {
  const { dir, named, sources } = await imported('retail');
  const references = readLines('traces/retail.jsonl').filter(({ name }) =>
    name.startsWith('task/'),
  );
  const where = (holds) =>
    references.filter(({ calls }) => holds(calls)).map(({ name }) => name.slice('task/'.length));
  const judged = (id) =>
    sources.find((task) => task.id === id).evaluation_criteria.nl_assertions?.length > 0;
  const unchanging = sources
    .map(({ id }) => id)
    .filter(
      (id) => !where((calls) => calls.some(({ changes }) => changes.length > 0)).includes(id),
    );

  expect(named('reference-error')).toEqual(where((calls) => calls.some(({ error }) => error)));
  expect(named('idle-agent-passes')).toEqual(unchanging.filter((id) => !judged(id)));
  expect(named('only-judged')).toEqual(unchanging.filter(judged));
  expect(readFileSync(join(dir, 'prompt.md'), 'utf8')).toBe(
    readFileSync(join(DATA, 'retail/policy.md'), 'utf8'),
  );
});

test('telecom: no reference fails, and doing nothing passes no task', async () => {
  expect((await imported('telecom')).findings).toEqual([]);
});
