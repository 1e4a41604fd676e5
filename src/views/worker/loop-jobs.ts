import { count } from '../../base/text/wording';
import { storeBlame } from '../../store/blames';
import { runFile } from '../../store/paths';
import { openEpisode } from '../../store/stored-episode';
import { StoredRun } from '../../store/stored-run';
import { loadSuite } from '../../suite/load';
import { blame } from '../../workflows/blame/blame';
import { prepareBlame } from '../../workflows/blame/prepare';
import { propose } from '../../workflows/fix/propose';
import { planTest, runTest, showTest } from '../../workflows/fix/testing';
import { planReplay } from '../../workflows/replay/replay';
import { saveAsTask } from '../../workflows/replay/save';
import { accessOf, watched } from './playing-jobs';
import type { Caller, Handlers, OnEpisode } from './protocol';

/** The jobs that go back to a stored episode. */
export const loopJobs = {
  async replay(input, caller) {
    const { loaded, source, access } = await open(input, caller);
    const listen = input.takeOver ? () => caller.ask('line', null) : undefined;
    return watched(
      await planReplay(loaded, source, { from: input.from, listen }, access),
      access,
      caller,
    );
  },

  async estimateBlame(input, caller) {
    const { loaded, source, access } = await open(input, caller);
    return (await prepareBlame(loaded, source, input.request, access)).estimate;
  },

  async blame(input, caller) {
    const { loaded, source, access } = await open(input, caller);
    const found = await blame(
      await prepareBlame(loaded, source, input.request, access),
      access,
      (samples) => access.notify?.(`${count(samples, 'sample')} so far`),
    );
    storeBlame(input.dir, found);
    return found;
  },

  async propose(input, caller) {
    const { test, source, access } = await openTest(input, caller);
    return { proposal: await propose(test.plan, source, access), test: showTest(test) };
  },

  async testFix(input, caller) {
    const { test, access } = await openTest(input, caller);
    let played = 0;
    return runTest(
      test,
      input.proposal,
      access,
      (_, summary) => summary && access.notify?.(`${count(++played, 'episode')} so far`),
    );
  },

  save: async ({ dir, run, episode }) =>
    saveAsTask(dir, await openEpisode(new StoredRun(runFile(dir, run)), episode)),
} satisfies Partial<Handlers>;

async function open(input: OnEpisode, caller: Caller) {
  const { dir, run, episode, unsaved } = input;
  const stored = new StoredRun(runFile(dir, run));
  const source = await openEpisode(stored, episode);
  const loaded = await loadSuite(dir, { unsaved, trusted: true });
  return {
    stored,
    source,
    loaded,
    access: { ...accessOf(input, caller), seed: source.header.seed },
  };
}

async function openTest(input: OnEpisode, caller: Caller) {
  const { stored, source, loaded, access } = await open(input, caller);
  return { source, access, test: await planTest(loaded, source, await stored.summary(), access) };
}
