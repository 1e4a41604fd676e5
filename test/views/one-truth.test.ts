import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { randomFrom } from '../../src/base/data/random';
import { unpack } from '../../src/formats/panel-messages';
import { isStale } from '../../src/metrics/stale';
import { deleteRun } from '../../src/store/runs';
import { findingsOf } from '../../src/views/diagnostics/suite-findings';
import { showResults } from '../../src/views/marks';
import { conditionsOf, rerunsOf, resultsOf, worstOf } from '../../src/views/standing';
import { rehearse } from '../support/cli';
import { ids, sweepable } from '../support/sweep';
import { write } from '../support/workspace';
import { editorOn } from './support';

const TASKS = ids(3);
const persona = (version) => `id: odd\ndescription: Version ${version}.\n`;

/**
 * Takes random steps on a real store. What each view must show is worked out from a plain list of
 * the episodes that the steps finished, in their order.
 */
async function play(seed, steps, pauseMs = 0) {
  const random = randomFrom('one truth', seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  let stop;
  const agent = () => {
    if (!stop || stop.after-- > 0) return random() < 0.3 ? 'No.' : 'It is done.';
    return stop.cancel.abort();
  };
  const { dir, edit } = await sweepable({ agent: [agent], config: { sweep: { concurrency: 1 } } });
  const now = { prompt: 0, odd: 0 };
  write(dir, { 'odd.persona.yaml': persona(0) });
  const editor = editorOn(dir);
  let finished = [];
  let runs = [];

  const note = (run, episodes) => {
    if (!runs.includes(run)) runs.push(run);
    for (const { id, task, persona, verdict } of episodes)
      if (verdict !== 'ungraded') finished.push({ run, id, task, persona, verdict, ...now });
  };
  const inEditor = async (job, input, kept = []) => {
    stop = random() < 0.4 && { after: pick([0, 1, 2]), cancel: new AbortController() };
    const told = [];
    const onProgress = (progress) => told.push(progress);
    await editor.ask(job, input, { signal: stop?.cancel?.signal, onProgress });
    stop = undefined;
    const { id } = told.find(({ type }) => type === 'run');
    const digests = told.flatMap(({ digests = [] }) => digests);
    note(
      id,
      digests.filter((one) => !kept.includes(`${id} ${one.id}`)),
    );
  };
  const selection = () => ({
    tasks: random() < 0.5 ? TASKS : [pick(TASKS)],
    personas: pick([['none'], ['odd'], ['none', 'odd']]),
    trials: pick([1, 2]),
  });
  const STEPS = {
    run: () => inEditor('run', { selection: selection() }),
    sweep: () => inEditor('sweep', { request: { selection: selection(), cache: false } }),
    async terminal() {
      const { json } = await rehearse(['run', dir, '--task', pick(TASKS), '--json']);
      note(json.run, json.episodes);
    },
    async resume() {
      const { rows } = await editor.rows();
      const isUnedited = ({ run }) =>
        finished.some((one) => one.run === run && one.prompt === now.prompt && one.odd === now.odd);
      const row = pick(rows.filter((one) => one.counts.left > 0 && isUnedited(one)));
      if (!row) return;
      const kept = finished.map(({ run, id }) => `${run} ${id}`);
      if (row.kind === 'Run') await inEditor('resume', { resume: row.run }, kept);
      else await inEditor('sweep', { request: { selection: {}, resume: row.run } }, kept);
    },
    async rerunFailed() {
      const state = await editor.state();
      const cells = state.outline.tasks
        .flatMap((task) => conditionsOf(state, task))
        .filter(({ results }) => worstOf(results)?.verdict === 'failed')
        .flatMap((condition) => rerunsOf(condition, state.outline).map(({ cell }) => cell));
      const asId = ({ task, persona, trial }) => `${task}/${persona}/text/none/${trial}`;
      const failed = expected().filter(({ verdict }) => verdict === 'failed');
      expect(cells.map(asId).sort()).toEqual(failed.map(({ id }) => id).sort());
      const tasks = [...new Set(cells.map(({ task }) => task))];
      if (cells.length > 0) await inEditor('run', { selection: { tasks, cells } });
    },
    async delete() {
      const doomed = pick(runs);
      if (doomed) await deleteRun(dir, doomed);
      runs = runs.filter((run) => run !== doomed);
      finished = finished.filter(({ run }) => run !== doomed);
    },
    editPrompt: () => edit('prompt.md', (text) => `${text} Rule ${++now.prompt}.`),
    editPersona: () => write(dir, { 'odd.persona.yaml': persona(++now.odd) }),
    reload: () => editor.reload(),
  };

  function expected() {
    const newest = [...new Map(finished.map((one) => [one.id, one])).values()].map((one) => ({
      ...one,
      stale: one.prompt !== now.prompt || (one.persona === 'odd' && one.odd !== now.odd),
    }));
    const isRenewed = ({ task, persona }) =>
      newest.some((one) => !one.stale && one.task === task && one.persona === persona);
    return newest.filter((one) => !one.stale || one.verdict === 'failed' || !isRenewed(one));
  }

  async function expectAgreement(trail) {
    const state = await editor.state();
    const brief = ({ id, run, verdict, stale }) => `${id} ${run} ${verdict} ${stale}`;
    expect(state.results.map(brief).sort(), trail).toEqual(expected().map(brief).sort());
    for (const task of state.outline.tasks) {
      const own = expected().filter((one) => one.task === task.id);
      const failed = own.filter(({ verdict }) => verdict === 'failed');
      const results = resultsOf(state, task.id);
      const lens = showResults(results);
      const rows = conditionsOf(state, task).map((one) => worstOf(one.results)?.verdict);
      const problems = findingsOf(state).filter(
        ({ outcome, rule }) => outcome?.task === task.id && rule === 'failed',
      );
      expect(
        {
          lens: /^Failed|[1-9] failed/.test(lens),
          stale: lens.includes('stale'),
          explorer: rows.includes('failed'),
          problems: problems.length > 0,
          errors: problems.some(({ severity }) => severity === 'error'),
        },
        trail,
      ).toEqual({
        lens: failed.length > 0,
        stale: own.some(({ stale }) => stale),
        explorer: failed.length > 0,
        problems: failed.length > 0,
        errors: failed.some(({ stale }) => !stale),
      });
      const opened = worstOf(results);
      if (!opened) continue;
      const { digests } = await editor.ask('digests', { run: opened.run });
      const inPanel = unpack(digests).find(({ id }) => id === opened.id);
      expect([inPanel.verdict, isStale(inPanel, state.outline.fingerprints)], trail).toEqual([
        opened.verdict,
        opened.stale,
      ]);
    }
    const { rows } = await editor.rows();
    expect(
      rows.map(({ run, counts }) => [run, counts.passed + counts.failed]),
      trail,
    ).toEqual(
      runs.toReversed().map((run) => [run, finished.filter((one) => one.run === run).length]),
    );
  }

  const trail = [];
  while (trail.length < steps) {
    const step = pick([...Object.keys(STEPS), 'run', 'sweep', 'resume']);
    trail.push(step);
    await STEPS[step]();
    if (trail.length % 8 === 0) await sleep(pauseMs);
    await expectAgreement(trail.join(', '));
  }
}

test.for([1, 2])('every view agrees with the store after each random step, seed %i', (seed) =>
  play(seed, 20),
);

// After a pause, the runs that were played over are no longer read.
test.for([3, 4, 5, 6, 7, 8])('and in longer sequences, seed %i', { tags: 'slow' }, (seed) =>
  play(seed, 30, 2100),
);
