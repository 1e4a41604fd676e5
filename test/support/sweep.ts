import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { rehearse } from './cli';
import { modelServer } from './play';
import { workspace, write } from './workspace';

export const task = (id) => ({ id, user: { script: [`I am ${id}.`] }, expect: { says: ['done'] } });
export const ids = (length) => Array.from({ length }, (_, at) => `t${at}`);

/** Whose request this is: each task's one line names it. */
export const askerOf = ({ messages }) => /I am (\w+)/.exec(messages[1].content)?.[1];

/**
 * A suite of tasks that each take one call of a loopback model, which passes by saying "done".
 * `sweep` runs the command line on it, one episode at a time unless told otherwise.
 */
export async function sweepable({
  tasks = 3,
  agent = ['It is done.'],
  config = {},
  ...roles
} = {}) {
  const server = await modelServer({ agent, ...roles });
  const model = { name: 'm', base_url: server.url };
  const files = {
    'rehearse.yaml': stringify({
      prompt: 'prompt.md',
      models: { agent: model, ...(roles.judge && { judge: model }) },
      ...config,
    }),
    'prompt.md': 'You are the agent.',
    'a.task.yaml': stringify({ tasks: ids(tasks).map(task) }),
  };
  const dir = workspace(files);
  return {
    dir,
    files,
    server,
    calls: server.requests.agent,
    sweep: (...flags) => rehearse(['sweep', dir, '--json', '--concurrency', '1', ...flags]),
    edit: (file, change) => write(dir, { [file]: change(readFileSync(join(dir, file), 'utf8')) }),
  };
}

export const verdicts = ({ json }) => json.episodes.map(({ verdict }) => verdict[0]).join('');
