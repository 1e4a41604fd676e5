import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rehearse } from '../test/support/cli';
import { workspace } from '../test/support/workspace';

/** A folder of real prompts. */
const PROMPTS = resolve(process.env.PROMPTS_DIR ?? '../shared/prompts');
const files = existsSync(PROMPTS)
  ? readdirSync(PROMPTS).filter((name) => name.endsWith('.md') && name !== 'README.md')
  : [];

describe.skipIf(files.length === 0)('init --from a real prompt', () => {
  test.each(files)('%s gives a suite that checks and passes offline', async (file) => {
    const dir = workspace();
    const made = await rehearse(['init', dir, '--from', join(PROMPTS, file), '--json']);
    expect(made.json.notes).toEqual([]);
    expect(made.json.findings.filter(({ rule }) => rule === 'unfilled-variable')).toEqual([]);
    expect((await rehearse(['check', dir, '--json'])).json.findings).toEqual([]);
    const { code, json } = await rehearse(['run', dir, '--json']);
    expect(json.episodes.filter(({ verdict }) => verdict !== 'passed')).toEqual([]);
    expect(code).toBe(0);
  });
});
