import * as vscode from 'vscode';
import { explainError, isOfModel } from '../../base/text/setup-error';
import type { Proposal } from '../../events/events';
import type { Mending as Doing, FromPanel, MendingStep } from '../../formats/panel-messages';
import type { BlameRequest } from '../../workflows/blame/blame';
import { showPrice, showSearch } from '../../workflows/blame/wording';
import { withEdits } from '../../workflows/fix/edits';
import { uriOf } from '../locations';
import { pickSuite } from '../pickers';
import { changesOf, filesOfSuite } from '../prompts';
import { closeDiffs, rewrite, showProposal } from '../proposals';
import { requireTrust } from '../register-command';
import { flagsOf, type Runs } from '../runs';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import type { JobOptions } from '../worker/engine';
import { EDITOR_REMEDIES, type OnRun } from '../worker/protocol';

const KEY = 'mending';
const MAX_KEPT = 20;

type MendingRequest = Extract<FromPanel, { type: Doing | 'retry-step' | 'cancel-step' }>;

interface Entry extends OnRun {
  episode: string;
  step: MendingStep;
  /** What the search was last priced with. */
  request?: BlameRequest;
}

/** The steps from a failure to an accepted edit. What was paid for outlasts a reload. */
export class Mending implements vscode.Disposable {
  readonly #entries: Entry[];
  readonly #working = new Map<Entry, AbortController>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;

  constructor(
    private readonly suites: Suites,
    private readonly stores: Stores,
    private readonly runs: Runs,
    private readonly memento: vscode.Memento,
  ) {
    this.#entries = memento.get<Entry[]>(KEY, []);
  }

  stepsOf({ dir, run }: OnRun): Record<string, MendingStep> {
    const own = this.#entries.filter((one) => one.dir === dir && one.run === run);
    return Object.fromEntries(own.map(({ episode, step }) => [episode, step]));
  }

  async take(place: OnRun, request: MendingRequest): Promise<void> {
    const entry = this.#entryOf(place, request.episode);
    const { problem, search, ...rest } = entry.step;
    const working = this.#working.get(entry);
    if (request.type === 'cancel-step')
      return working ? working.abort() : this.#set(entry, problem || search ? rest : {});
    const doing = request.type === 'retry-step' ? problem?.doing : request.type;
    if (working || !doing || !requireTrust()) return;
    if (request.type === 'find-cause')
      entry.request = { from: request.from, maxCalls: request.maxCalls };

    const cancel = new AbortController();
    const options: JobOptions = {
      signal: cancel.signal,
      onProgress: (told) =>
        told.type === 'notice' &&
        this.#set(entry, { ...rest, busy: { doing, status: told.message } }),
    };
    this.#working.set(entry, cancel);
    this.#set(entry, { ...rest, busy: { doing } });
    const step = await this.#work(doing, entry, options).then(
      (gained) => ({ ...rest, ...gained }),
      (thrown) => {
        const message = explainError(thrown, EDITOR_REMEDIES);
        const tested = doing === 'test-fix' ? undefined : rest.tested;
        return { ...rest, tested, problem: { doing, message, ofModel: isOfModel(thrown) } };
      },
    );
    // A cause and a test are stored, and the page has them before it stops waiting.
    await this.stores.read(entry.dir);
    this.#working.delete(entry);
    this.#set(entry, cancel.signal.aborted ? rest : step);
  }

  /** Shows the files as the edit would leave them. */
  async showEdit(dir: string, proposal: Proposal): Promise<void> {
    for (const { uri, file, text } of await this.#changesOf(dir, proposal))
      await showProposal(uri, text, `${file}: proposed fix`);
  }

  async accept(dir: string, proposal: Proposal): Promise<void> {
    await closeDiffs();
    for (const { uri, text } of await this.#changesOf(dir, proposal)) await rewrite(uri, text);
    for (const entry of this.#entries)
      if (entry.dir === dir && entry.step.fix?.proposal.result === proposal.result)
        this.#set(entry, { ...entry.step, accepted: true });
  }

  dispose(): void {
    for (const cancel of this.#working.values()) cancel.abort();
    this.#changed.dispose();
  }

  async #work(doing: Doing, entry: Entry, options: JobOptions): Promise<MendingStep> {
    const { dir, run, episode, request = {}, step } = entry;
    const { proposal } = step.fix ?? {};
    if (doing === 'accept-fix') {
      if (proposal && step.tested) await this.accept(dir, proposal);
      return { accepted: entry.step.accepted };
    }
    const state = await pickSuite(this.suites, dir);
    if (!state) return {};
    const modalities = [
      episode.split('/').at(-3),
      ...state.outline.tasks.map((one) => one.modality),
    ];
    const byVoice = doing === 'test-fix' && modalities.includes('voice');
    const flags = await flagsOf(dir, { run, episode });
    const input = {
      ...(await this.runs.inputFor(state.outline, { byVoice, flags })),
      run,
      episode,
    };
    options.signal?.throwIfAborted();
    switch (doing) {
      case 'find-cause': {
        const estimate = await this.runs.alone('estimateBlame', { ...input, request }, options);
        const { offline, maxCalls } = estimate;
        const detail = showSearch(estimate);
        return {
          search: { price: showPrice(estimate), detail, maxCalls, offline, from: request.from },
        };
      }
      case 'start-search':
        await this.runs.alone('blame', { ...input, request }, options);
        return {};
      case 'try-fix': {
        const { fix, objection } = await this.runs.alone('propose', input, options);
        return { fix, objection, tested: undefined, accepted: undefined };
      }
      case 'test-fix':
        return {
          tested: proposal && (await this.runs.alone('testFix', { ...input, proposal }, options)),
        };
    }
  }

  async #changesOf(dir: string, proposal: Proposal) {
    const state = await this.suites.current(dir);
    if (!state) return [];
    const files = await filesOfSuite(state);
    return changesOf((file) => uriOf(dir, file), files, withEdits(files, proposal));
  }

  #entryOf({ dir, run }: OnRun, episode: string): Entry {
    const isOwn = (one: Entry) => one.dir === dir && one.run === run && one.episode === episode;
    const entry = this.#entries.find(isOwn) ?? { dir, run, episode, step: {} };
    if (!this.#entries.includes(entry)) this.#entries.push(entry);
    return entry;
  }

  #set(entry: Entry, step: MendingStep): void {
    entry.step = step;
    if (!step.busy) this.#keep();
    this.#changed.fire();
  }

  #keep(): void {
    const kept = this.#entries
      .filter(({ step: { fix, objection } }) => fix ?? objection)
      .slice(-MAX_KEPT)
      .map(({ step: { fix, objection, tested, accepted }, ...rest }) => ({
        ...rest,
        step: { fix, objection, tested, accepted },
      }));
    void this.memento.update(KEY, kept);
  }
}
