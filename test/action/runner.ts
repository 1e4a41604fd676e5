// A stand-in for GitHub's runner. It executes the "run" steps of action.yml, and imitates the actions that those use.

import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parse } from 'yaml';
import { ROOT, workspace } from '../support/workspace';
import { githubServer, REPOSITORY, TOKEN } from './github';

const ACTION = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
const SOURCES = 'action media node_modules scripts src templates package.json package-lock.json';

export const pullFrom = (full_name) => ({
  pull_request: { number: 7, head: { sha: 'c0ffee1'.repeat(5), repo: full_name && { full_name } } },
});

/** A repository with the files of `dir`. Each `job` has a new checkout, and shares only caches and artifacts. */
export async function repository(dir, options = {}) {
  const github = await githubServer(options);
  // The action builds where it lies, and other tests are using the real dist/.
  const actionPath = workspace();
  for (const name of SOURCES.split(' ')) symlinkSync(join(ROOT, name), join(actionPath, name));
  const repo = { ...github, caches: new Map(), artifacts: new Map(), run: 1 };
  return Object.assign(repo, {
    job: (inputs, given) => runJob(repo, { dir, actionPath, inputs, ...given }),
    /** Starts the next run of the workflow. */
    push() {
      repo.run++;
      repo.artifacts.clear();
    },
  });
}

async function runJob(repo, { dir, actionPath, inputs, event = pullFrom(REPOSITORY), ...given }) {
  const cwd = workspace();
  const checkout = join(cwd, given.checkout ?? '');
  cpSync(dir, checkout, { recursive: true, filter: (path) => !path.endsWith('.rehearse') });
  cpSync(workspace({ HEAD: '' }), join(checkout, '.git'), { recursive: true });
  const temp = workspace({ 'event.json': JSON.stringify(event) });
  const env = {
    PATH: process.env.PATH,
    HOME: temp,
    npm_config_update_notifier: 'false',
    RUNNER_TEMP: temp,
    GITHUB_ACTION_PATH: actionPath,
    GITHUB_ACTOR: 'ada',
    GITHUB_API_URL: repo.url,
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_RUN_ATTEMPT: '1',
    GITHUB_RUN_ID: String(repo.run),
    GITHUB_SHA: 'abcdef0'.repeat(5),
    GITHUB_WORKFLOW: 'Rehearse',
    ...given.env,
  };
  const job = { cwd, failed: false, cancelled: false, log: '', summary: '', commands: [] };
  const context = { github: { token: TOKEN }, inputs: {}, steps: {} };
  const filled = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        String(value).replace(/\$\{\{(.*?)\}\}/g, (_, code) => evaluate(code, context, job)),
      ]),
    );
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [
    name,
    input.default ?? '',
  ]);
  context.inputs = { ...filled(Object.fromEntries(defaults)), ...inputs };

  for (const step of ACTION.runs.steps) {
    const condition = step.if?.replace(/^\$\{\{|\}\}$/g, '') ?? 'true';
    const isOff = (job.failed || job.cancelled) && !/(always|cancelled)\(\)/.test(condition);
    if (isOff || !evaluate(condition, context, job)) continue;
    if (step.uses) USES[step.uses.split('@')[0]](repo, filled(step.with), cwd);
    else {
      const started = (child) => step.id === 'gate' && given.onGate?.(child, job);
      const outputs = await runStep(
        job,
        filled(step).run,
        { ...env, ...filled(step.env) },
        started,
      );
      context.steps[step.id] = { outputs };
    }
  }
  const code = evaluate(ACTION.outputs['exit-code'].value.slice(3, -2), context, job);
  const annotations = job.commands.filter(({ level }) => /^(error|warning|notice)$/.test(level));
  return { ...job, code: code === '' ? undefined : Number(code), annotations };
}

function evaluate(code, context, job) {
  const valueAt = (path) => path.split('.').reduce((at, key) => at?.[key], context) ?? '';
  const script = code.replace(/\b(?:github|inputs|steps)\.[\w.-]+/g, (path) =>
    JSON.stringify(valueAt(path)),
  );
  return new Function('always', 'cancelled', `return ${script}`)(
    () => true,
    () => job.cancelled,
  );
}

async function runStep(job, script, given, onStart) {
  const names = ['GITHUB_OUTPUT', 'GITHUB_STEP_SUMMARY', 'GITHUB_ENV', 'GITHUB_PATH'];
  const files = workspace({ script, ...Object.fromEntries(names.map((name) => [name, ''])) });
  const env = { ...given, ...Object.fromEntries(names.map((name) => [name, join(files, name)])) };
  const args = ['--noprofile', '--norc', '-eo', 'pipefail', join(files, 'script')];
  const { error, stdout, stderr } = await new Promise((done) =>
    onStart(
      execFile('bash', args, { cwd: job.cwd, env }, (error, stdout, stderr) =>
        done({ error, stdout, stderr }),
      ),
    ),
  );
  job.failed ||= Boolean(error);
  job.log += stdout + stderr;
  job.summary += readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8');
  job.commands.push(...commandsIn(stdout), ...commandsIn(stderr));
  const outputs = readFileSync(env.GITHUB_OUTPUT, 'utf8').matchAll(/^(.+?)<<(.+?)\n(.*?)\n\2\n/gms);
  return Object.fromEntries([...outputs].map(([, name, , value]) => [name, value]));
}

/** What the runner would obey. */
function* commandsIn(printed) {
  const plain = (text) => text.replace(/%(25|0D|0A|3A|2C)/g, decodeURIComponent);
  let resume;
  for (const line of printed.split(/\r\n?|\n/)) {
    const [, level, list = '', message] =
      /^\s*::([^ :]+)(?: (.*?))?::(.*)/.exec(line) ?? /##\[(\S+?)( .*?)?\](.*)/.exec(line) ?? [];
    if (resume) resume = level === resume ? undefined : resume;
    else if (level === 'stop-commands') resume = message;
    else if (level) {
      const properties = list.split(',').map((pair) => pair.split(/=(.*)/, 2).map(plain));
      yield { ...Object.fromEntries(properties), level, message: plain(message) };
    }
  }
}

const copied = (from, to) => {
  cpSync(from, to, { recursive: true });
  return to;
};

const USES = {
  'actions/cache/restore': ({ caches }, { path, key, 'restore-keys': prefixes }, cwd) => {
    const newestFirst = [...caches].reverse().filter(([, cache]) => cache.path === path);
    const [hit] = [key, ...prefixes.split('\n')].flatMap((prefix) =>
      newestFirst.filter(([name]) => name.startsWith(prefix)),
    );
    if (hit) copied(hit[1].dir, resolve(cwd, path));
  },
  'actions/cache/save': ({ caches }, { path, key }, cwd) => {
    if (!caches.has(key) && existsSync(resolve(cwd, path)))
      caches.set(key, { path, dir: copied(resolve(cwd, path), workspace()) });
  },
  'actions/upload-artifact': ({ artifacts }, { name, path }) => {
    if (!/[":<>|*?\\/]/.test(name) && !path.includes('/.'))
      artifacts.set(name, copied(path, join(workspace(), basename(path))));
  },
  'actions/download-artifact': ({ artifacts }, { pattern, path }) => {
    for (const [name, file] of artifacts)
      if (new RegExp(`^${pattern.replace('*', '.*')}$`).test(name))
        copied(file, join(path, name, basename(file)));
  },
};
