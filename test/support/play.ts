import { expect, onTestFinished } from 'vitest';
import { corruptionIn } from '../../src/events/damage';
import { absorb, emptyRun } from '../../src/events/run';
import { outcomeOf } from '../../src/metrics/verdict';
import { planRun } from '../../src/runner/plan';
import { runPlan } from '../../src/runner/run';
import { loadSuite } from '../../src/suite/load';
import { plainAccess } from './access';
import { startModelServer } from './model-server';
import { passesExam } from './reader';
import { shop } from './shop';

export async function modelServer(replies) {
  const server = await startModelServer(replies);
  onTestFinished(server.close);
  return server;
}

/** Runs the suite in `dir` through the real runner, and gives what became of each episode. */
export async function playSuite(
  dir,
  { selection = {}, signal = new AbortController().signal, ...options } = {},
) {
  const plan = await planRun(await loadSuite(dir, { trusted: true }), selection, signal);
  let run;
  const emit = (event) => {
    // Whatever a run tells must open again once it is stored.
    expect(corruptionIn(JSON.parse(JSON.stringify(event)))).toBeUndefined();
    run ??= emptyRun(event);
    absorb(run, event);
  };
  await runPlan(plan, { ...plainAccess(signal), emit, ...options });
  return [...run.episodes.values()].map((episode) => ({
    ...outcomeOf(episode),
    events: episode.events,
    weights: run.header.weights,
    transcript: episode.events.flatMap(render),
  }));
}

/** One episode of the shop, with the given replies coming from a model server. With `reader`, the model passes the exam. */
export async function play({
  task = {},
  config = {},
  files = {},
  agent,
  user,
  context,
  judge,
  reader,
  mind,
  report,
  ...options
}) {
  const server = await modelServer({
    agent,
    user,
    context,
    judge,
    reader,
    mind,
    report,
    exam: reader && [passesExam],
  });
  const model = { name: 'm', base_url: server.url };
  const models = { agent: model, ...(judge && { judge: model }), ...(mind && { mind: model }) };
  const [episode] = await playSuite(
    shop(task, {
      config: { models, ...config, ...(mind && { mind: { always: true, ...config.mind } }) },
      files,
    }),
    options,
  );
  return { ...episode, requests: server.requests, headers: server.headers };
}

function render(event) {
  if (event.type === 'message') return event.said ? `${event.by}: ${event.said}` : [];
  if (event.type === 'result')
    return `${event.by} ${event.tool} ${event.ok ? 'ok' : `error: ${event.output}`}`;
  return event.type === 'discarded' ? `discarded: ${event.text}` : [];
}
