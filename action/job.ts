// What the inputs and the event ask for.

import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fingerprint } from '../src/base/data/fingerprint';
import { slashedPath } from '../src/base/text/paths';
import { SetupError } from '../src/base/text/setup-error';
import { cacheDir } from '../src/store/paths';
import { folderAround } from '../src/suite/bounds';
import { suiteAround } from '../src/suite/find';
import { variable } from './runner';

type Repository = { full_name: string } | null;

interface GitHubEvent {
  pull_request?: { number: number; head: { sha: string; repo: Repository } };
  workflow_run?: { head_repository: Repository };
}

export type Job = ReturnType<typeof readJob>;

export function readJob() {
  const event: GitHubEvent = JSON.parse(readFileSync(variable('GITHUB_EVENT_PATH'), 'utf8'));
  const { pull_request: pull, workflow_run: earlier } = event;
  const isFork = (head: Repository) => head?.full_name !== variable('GITHUB_REPOSITORY');
  const trigger = variable('GITHUB_EVENT_NAME');
  // Even without a fork, the first checks out the base by default, and would pass any change.
  if (trigger === 'pull_request_target' || (earlier && isFork(earlier.head_repository)))
    throw new SetupError(
      `Nothing was run: "${trigger}" would give a fork's suite your secrets. Use "on: pull_request".`,
    );

  const [shard, merge] = [input('shard'), isOn('merge')];
  if (shard && merge) throw new SetupError('Give "shard" or "merge", not both.');
  const suite = resolve(input('suite'));
  const dir = suiteAround(suite) ?? suite;
  const root = folderAround(dir, (folder) => existsSync(join(folder, '.git'))) ?? process.cwd();
  const work = mkdtempSync(join(variable('RUNNER_TEMP'), 'rehearse-'));
  const label = [slashedPath(process.cwd(), suite), input('name')].filter(Boolean).join(', ');
  return {
    /** The same in every job, run and workflow that has this suite and name. */
    id: `rehearse-${fingerprint(label)}`,
    label,
    /** What the user named, which may be only some of the tasks in `dir`. */
    suite,
    dir,
    root,
    work,
    downloads: join(work, 'shards'),
    baseline: input('baseline') || undefined,
    confirm: isOn('confirm'),
    maxCost: input('max-cost'),
    maxCalls: input('max-calls'),
    args: input('args').match(/\S+/g) ?? [],
    shard,
    merge,
    pull: pull?.number,
    commit: pull?.head.sha ?? variable('GITHUB_SHA'),
    hasSecrets: !(pull && isFork(pull.head.repo)) && variable('GITHUB_ACTOR') !== 'dependabot[bot]',
  };
}

/** What the steps that use other actions need. A step whose output is missing is left out. */
export function transfersOf(job: Job): Record<string, string> {
  const { id, dir, shard, merge, downloads } = job;
  if (!job.hasSecrets) return {};
  if (merge) return { shards: `${id}-shard-*`, downloads, artifact: `${id}-merged` };
  const part = shard ? `${id}-shard-${shard.replace(/\W/g, '-')}` : `${id}-whole`;
  return {
    cache: slashedPath(process.cwd(), cacheDir(dir)),
    // A cache never changes, so each attempt saves its own.
    'cache-key': `${part}.${variable('GITHUB_RUN_ID')}.${variable('GITHUB_RUN_ATTEMPT')}`,
    'restore-keys': `${part}.\n${id}-`,
    artifact: part,
  };
}

function input(name: string): string {
  return process.env[`INPUT_${name.toUpperCase().replace('-', '_')}`]?.trim() ?? '';
}

function isOn(name: string): boolean {
  const value = input(name);
  if (!/^(true|false|)$/i.test(value))
    throw new SetupError(`The input "${name}" is true or false, not "${value}".`);
  return value.toLowerCase() === 'true';
}
