import { expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { modelServer } from '../support/play';
import { passesExam } from '../support/reader';
import { workspace } from '../support/workspace';
import replies from './fixtures/parcels-replies.json';

// A frontier model wrote these replies, in this order, as the agent, the customer and the reader.
test("a real model's run of the example gets the verdicts that a careful reader gives", async () => {
  const { url, requests } = await modelServer({ ...replies, exam: [passesExam] });
  const { code, json } = await rehearse(
    ['run', '--model', 'recorded', '--base-url', url, '--concurrency', '1', '--json'],
    { cwd: workspace({}, 'examples/parcels') },
  );
  expect([code, json.summary]).toEqual([0, { passed: 4, failed: 0, ungraded: 0 }]);
  expect(
    json.episodes.flatMap(({ task, readings }) =>
      readings.map(
        ({ question, answer, reader }) => `${task}: ${question} ${answer}, by ${reader}`,
      ),
    ),
  ).toEqual([
    'redirect-to-locker: consent given, by model',
    'too-late-to-redirect: claim none, by model',
    'damaged-parcel: claim none, by model',
  ]);
  for (const [role, recorded] of Object.entries(replies))
    expect(requests[role], role).toHaveLength(recorded.length);
});
