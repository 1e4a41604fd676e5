import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rehearse } from '../support/cli';
import { CANCEL, dataFolder, LOOK, messagesOf, RETAIL, TELECOM, task } from '../support/tau2';
import { workspace, write } from '../support/workspace';

async function imported(data, domain = 'retail') {
  const out = workspace();
  const result = await rehearse(['import', 'tau2', data, '--domain', domain, '--out', out]);
  const read = (file) => readFileSync(join(out, file), 'utf8');
  return {
    ...result,
    out,
    read,
    tasks: () => parse(read(`${domain.split('-')[0]}.task.yaml`)).tasks,
  };
}

test('a task keeps its brief, splits and criteria, and the suite runs', async () => {
  const instructions = {
    reason_for_call: `Cancel ${CANCEL.arguments.order_id}: soon.`,
    known_info: '02134',
    task_instructions: '.',
  };
  const { email } = RETAIL.users[RETAIL.orders[CANCEL.arguments.order_id].user_id];
  const user_scenario = { instructions: `Cancel your order. You are ${email}.` };
  const retail = [
    task(
      { actions: [LOOK, CANCEL] },
      { id: '007', user_scenario: { persona: 'You are shy.', instructions } },
    ),
    task(
      {
        actions: [CANCEL],
        nl_assertions: ['It was kind.'],
        reward_basis: ['DB', 'NL_ASSERTION'],
      },
      { user_scenario },
    ),
    task({ actions: [CANCEL] }, { id: 'u', user_scenario }),
  ];
  const { code, stdout, out, tasks, read } = await imported(
    dataFolder({ retail, splits: { train: ['007'], base: ['007', 't'] } }),
  );
  expect([code, read('prompt.md')]).toEqual([0, 'Be fair.']);
  expect(stdout).toContain('A judge has a say in 1 task (t).');
  expect(tasks()[0]).toEqual({
    id: '007',
    tags: ['train', 'base'],
    persona: 'tau2-persona',
    user: { goal: instructions.reason_for_call, knows: '02134' },
    grading: 'tau2',
    expect: { actions: [LOOK, CANCEL].map(({ name, arguments: args }) => ({ tool: name, args })) },
  });
  expect(tasks()[1].expect.judge).toEqual(['It was kind.']);
  const { json } = await rehearse(['run', out, '--task', 'u,t', '--json']);
  expect(json.episodes.map(({ verdict }) => verdict)).toEqual(['ungraded', 'passed']);
});

test('what has no equivalent is kept and reported, and a bad task is named', async () => {
  const initial_state = { message_history: messagesOf('Hello.', CANCEL) };
  const retail = [
    task({ actions: [CANCEL], odd_rule: 1 }, { ticket: 'For solo mode.', initial_state }),
    { id: 'bad', evaluation_criteria: { actions: 3 } },
  ];
  const { code, stdout, stderr, tasks, out } = await imported(dataFolder({ retail }));
  expect(code).toBe(2);
  expect(stderr).toMatch(/tasks\.json: task \[1\] is left out\. evaluation_criteria\.actions/);
  expect(stdout).toMatch(
    /"ticket" has no equivalent.*"odd_rule" has no equivalent.*began part-way/s,
  );
  expect(tasks()[0]).toMatchObject({
    setup: [{ call: CANCEL.name }],
    'x-tau2': { ticket: 'For solo mode.', odd_rule: 1 },
  });
  const { json } = await rehearse(['check', out, '--json']);
  expect(json.findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual([
    'warning idle-agent-passes',
    'warning reference-error',
  ]);
});

test("telecom's policy is joined as tau2-bench joins it", async () => {
  const { read } = await imported(
    dataFolder({ telecom: [task({ actions: [] })] }),
    'telecom-workflow',
  );
  expect(read('prompt.md')).toBe(
    '<main_policy>\nMain.\n\n</main_policy>\n<tech_support_policy>\nWorkflow.\n\n</tech_support_policy>',
  );
});

test.each([
  ['airline', {}, 'Unknown domain "airline"'],
  ['retail', { 'retail/tasks.json': '[{"id": "0", ' }, 'tasks.json:1:14: The JSON stops half-way'],
  ['retail', { 'retail/db.json': '{"users": 3}' }, 'cannot use this state'],
  [
    'telecom',
    {
      'telecom/db.toml': stringify(TELECOM.agent).replace(
        /issue_date = ".*"/,
        'issue_date = "31/01/2025"',
      ),
    },
    'a date as YYYY-MM-DD',
  ],
  ['telecom', { 'telecom/db.toml': 'a = 1\nb = =' }, 'db.toml:2:'],
])('importing %s from bad data is refused (%#)', async (domain, files, words) => {
  const data = dataFolder();
  write(data, files);
  const { code, stderr } = await imported(data, domain);
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
});
