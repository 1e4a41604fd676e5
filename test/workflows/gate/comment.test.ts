import { expect, test } from 'vitest';
import { HOSTILE } from '../../support/hostile';
import { HASTY, strictShop } from '../../support/loop';
import { ids } from '../../support/sweep';
import { write } from '../../support/workspace';
import { CAREFUL, RASH, tasksFile } from './support';

test("a comment and a report keep a model's words in their fences, and keep to their sizes", async () => {
  const said = `\n\`\`\`\n</details>${HOSTILE} ${'語'.repeat(600)}`;
  const script = (id) => ({
    user: { script: [`I am ${id}.`, ...Array(9).fill('Well?')] },
    expect: { says: ['done'] },
  });
  const many = Object.fromEntries(ids(24).map((id) => [id, script(id)]));
  const { cli, dir } = await strictShop({
    prompt: CAREFUL,
    agent: ({ messages }) => (messages[0].content.includes(HASTY) ? said : 'It is done.'),
    files: tasksFile(24, many),
  });
  await cli('run');
  write(dir, { 'prompt.md': RASH + `${said}\n`.repeat(50) });
  await cli('run', '--trials', '3');
  const comment = (await cli('compare', '--format', 'markdown')).stdout;
  const report = (await cli('report')).stdout;
  expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(65_536);
  expect(Buffer.byteLength(report)).toBeLessThanOrEqual(2 ** 20);
  for (const text of [comment, report]) {
    expect(text).toMatch(/Left out for room: \d+ more (failing )?conversations/);
    expect(text).toContain('@all');
    const prose = text.replace(/^(`{3,})\w+\n.*?\n\1$/gms, '');
    expect(prose).not.toMatch(/<img|@all|\]\(http:\/\/|```/);
  }
  expect((await cli('report', '--format', 'junit')).stdout).toContain('Customer: I am t0.');
});
