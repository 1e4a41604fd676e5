import { expect, onTestFinished, test, vi } from 'vitest';
import { updateComment } from '../../action/comment';
import { summaryOf } from '../../action/summary';
import { BOT, githubServer, REPOSITORY, TOKEN } from './github';

const STRANGER = { login: 'mallory', type: 'User' };

async function pullRequest(options) {
  const github = await githubServer(options);
  vi.stubEnv('GITHUB_API_URL', github.url);
  vi.stubEnv('GITHUB_REPOSITORY', REPOSITORY);
  vi.stubEnv('GITHUB_WORKFLOW', 'Rehearse');
  vi.stubEnv('REHEARSE_TOKEN', TOKEN);
  onTestFinished(vi.unstubAllEnvs);
  return github;
}

const textsOf = (comments) => comments.map(({ body }) => body.replace(/^<!--.*-->\n/, ''));

test('each suite of each workflow keeps one comment', async () => {
  const { comments } = await pullRequest();
  await updateComment(7, 'a', 'A1');
  await updateComment(7, 'ab', 'B1');
  await updateComment(7, 'a', 'A2');
  vi.stubEnv('GITHUB_WORKFLOW', 'Nightly');
  await updateComment(7, 'a', 'N1');
  expect(textsOf(comments)).toEqual(['A2', 'B1', 'N1']);
});

test('its comment is found behind 250 others', async () => {
  const others = Array.from({ length: 250 }, (_, at) => ({ id: at + 1, body: 'Hi', user: null }));
  const { comments } = await pullRequest({ comments: others });
  await updateComment(7, 'a', 'Old');
  await updateComment(7, 'a', 'New');
  expect(textsOf(comments.slice(249))).toEqual(['Hi', 'New']);
});

test.each([BOT, { login: 'ada', type: 'User' }])(
  "with the token of $login, another's comment that holds the marker is left alone",
  async (user) => {
    const { comments } = await pullRequest({ user });
    await updateComment(7, 'a', 'Forged');
    comments[0].user = STRANGER;
    comments.push({ id: 2, body: `> ${comments[0].body}`, user });
    const before = structuredClone(comments);
    await updateComment(7, 'a', 'Old');
    await updateComment(7, 'a', 'New');
    expect(comments.slice(0, 2)).toEqual(before);
    expect(textsOf(comments.slice(2))).toEqual(['New']);
  },
);

const JOB = { label: 'support', commit: 'c0ffee1c0ffee1', hasSecrets: true, shard: '' };

test('a report that is too long loses its end, and keeps the verdict and the notes', () => {
  const report = '| 😀 |\n'.repeat(20_000);
  const result = { code: 1, notes: ['Gate failed.'], annotations: [], report };
  const text = summaryOf(JOB, result, 65_400);
  expect(text.length).toBeGreaterThan(65_000);
  expect(text.length).toBeLessThanOrEqual(65_400);
  expect(text).toMatch(/^\*\*Rehearse failed.*cut off.*Gate failed.*\| 😀 \|\n$/s);
});

test("an error's words stay text", () => {
  const result = { code: 2, notes: ['<b> @all\n````\n<b> @all'], annotations: [] };
  expect(summaryOf(JOB, result, 1000)).toContain(
    '\n&lt;b&gt; @&#8288;all\n\n`````text\n````\n<b> @all\n`````\n',
  );
});
