// Runs the given actionlint on action.yml and on the manual's workflows.

import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'yaml';

const { inputs, runs } = parse(readFileSync('action.yml', 'utf8'));
const documented = [...readFileSync('docs/ci.md', 'utf8').matchAll(/^```yaml\n(.*?)^```/gms)]
  .map(([, code = '']) => code.replaceAll('OWNER/rehearse@REF', './'))
  .filter((code) => parse(code).jobs);
// Of an action, actionlint checks the inputs and not the steps. So these are made a workflow's.
const declared = Object.keys(inputs).map((name) => [name, { type: 'string' }]);
const steps = stringify({
  on: { workflow_call: { inputs: Object.fromEntries(declared) } },
  jobs: { action: { 'runs-on': 'ubuntu-latest', steps: runs.steps } },
});

const dir = mkdtempSync(join(tmpdir(), 'rehearse-'));
for (const folder of ['.git', '.github/workflows'])
  mkdirSync(join(dir, folder), { recursive: true });
cpSync('action.yml', join(dir, 'action.yml'));
for (const [at, code] of [steps, ...documented].entries())
  writeFileSync(join(dir, '.github/workflows', at ? `manual-${at}.yml` : 'steps.yml'), code);
const { status, error } = spawnSync(resolve(process.argv[2] ?? ''), { cwd: dir, stdio: 'inherit' });
rmSync(dir, { recursive: true });
if (error) throw error;
if (status === 0) console.log(`actionlint passed action.yml and ${documented.length} workflows.`);
process.exitCode = status ?? 1;
