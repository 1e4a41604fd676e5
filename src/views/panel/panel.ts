import * as vscode from 'vscode';
import { type FromPanel, pack, type ToPanel } from '../../formats/panel-messages';
import type { Comparison } from '../../metrics/compare/comparison';
import { locatorOf } from '../../prompt/prompt';
import { listRuns } from '../../store/runs';
import type { CompareRequest } from '../../workflows/compare/compare';
import { showProgress } from '../../workflows/sweep/wording';
import { columnBesidePrompt } from '../layout';
import type { Told } from '../live-run';
import { rangeOf, uriOf } from '../locations';
import { showError } from '../register-command';
import type { OnRun } from '../worker/protocol';
import { answer, notesOn, type Services, type Showing } from './panel-requests';
import { PanelView } from './panel-view';

const PLACE = 'panel';

/** What the panel shows, which is all that it needs to come back after a reload. */
interface Place extends OnRun {
  episode?: string;
  /** Present if a comparison is shown in place of the run. */
  compared?: CompareRequest;
}

/** The one panel. It shows one run at a time: live while this editor plays it, and otherwise as it is stored. */
export class Panel implements vscode.Disposable {
  readonly #view: PanelView;
  readonly #disposables: vscode.Disposable[];
  #showing: Showing | undefined;
  #following: vscode.Disposable | undefined;
  /** Counts what has been asked for, so that a slow reading cannot replace a later one. */
  #asked = 0;

  constructor(
    extensionUri: vscode.Uri,
    private readonly services: Services,
    private readonly memento: vscode.Memento,
  ) {
    const { suites, stores, mending, minds } = services;
    this.#view = new PanelView(extensionUri, {
      onMessage: (message) => this.#receive(message).catch(showError),
      onClose: () => this.#follow(undefined),
      onRestore: () => this.#restore(),
    });
    this.#disposables = [
      this.#view,
      suites.onDidChange((dir) => dir === this.#showing?.dir && this.#sendFingerprints(dir)),
      stores.onDidChange((dir) => dir === this.#showing?.dir && this.#catchUp().catch(showError)),
      mending.onDidChange(() => this.#sendSteps()),
      minds.onDidChange(() => this.#sendSteps()),
    ];
  }

  async show(place: Place, comparison?: Comparison): Promise<void> {
    const prompt = this.services.suites.known(place.dir)?.outline.prompt[0];
    // A prompt in code may start far down its file.
    const start = prompt && locatorOf(prompt)(0, 0);
    // The page takes a while to load, which it can do while the run is being read.
    const opening = this.#view.open(() =>
      columnBesidePrompt(
        start && new vscode.Location(uriOf(place.dir, start.file), rangeOf(start)),
      ),
    );
    await Promise.all([opening, this.#load(place, comparison)]).catch(async (thrown) => {
      await opening;
      if (!this.#showing) this.#view.close();
      throw thrown;
    });
  }

  async compare(dir: string, request: CompareRequest): Promise<void> {
    const comparison = await this.services.suites.read('compare', { dir, ...request });
    await this.show({ dir, run: comparison.runs.after, compared: request }, comparison);
  }

  dispose(): void {
    this.#following?.dispose();
    vscode.Disposable.from(...this.#disposables).dispose();
  }

  async #load(place: Place, comparison?: Comparison): Promise<void> {
    const { dir, run, episode } = place;
    const { runs, suites } = this.services;
    const asked = ++this.#asked;
    const live = comparison ? undefined : runs.liveRun(dir, run);
    const shown = live?.header
      ? { header: live.header, live }
      : await suites.read('digests', { dir, run });
    if (asked !== this.#asked) return;
    void this.memento.update(PLACE, place);
    this.#follow({ dir, episode, comparison, ...shown });
  }

  /** False if there is nothing to show any more. */
  async #restore(): Promise<boolean> {
    const place = this.memento.get<Place>(PLACE);
    if (!place) return false;
    const { dir, compared } = place;
    const comparison =
      compared && (await this.services.suites.read('compare', { dir, ...compared }));
    await this.#load(place, comparison);
    return true;
  }

  async #receive(message: FromPanel): Promise<void> {
    const showing = this.#showing;
    if (message.type === 'ready') return this.#follow(showing);
    if (!showing) return;
    const reply = await answer(message, showing, this.services);
    if (reply && this.#showing === showing) this.#view.send(reply);
  }

  /** Sends the events so far, and from then on each as it comes. */
  #follow(showing: Showing | undefined): void {
    this.#showing = showing;
    this.#following?.dispose();
    if (!showing) return;
    const { dir, live, digests, ...shown } = showing;
    const send = (message: ToPanel) => this.#view.send(message);
    this.#following = live?.onProgress((told) => send(messageFor(told)));
    const isLive = live !== undefined || (shown.elsewhere === true && !shown.comparison);
    send({ type: 'show', ...shown, digests: digests ?? pack(live?.digests ?? []), live: isLive });
    if (live) send({ type: 'progress', events: [...live.events, ...live.drafts.values()] });
    if (live?.notice) send(live.notice);
    if (live?.say) send({ type: 'listening' });
    this.#sendFingerprints(dir);
    this.#sendSteps();
    this.#sendNotes(showing).catch(showError);
    const end = () => this.#catchUp().catch(showError);
    live?.finished.then(end, end);
  }

  /** The run may have grown, ended or been deleted, or had a verdict overruled, here or in a terminal. */
  async #catchUp(): Promise<void> {
    const showing = this.#showing;
    if (!showing || showing.live?.isOver === false) return;
    const { dir, header, live, elsewhere, comparison } = showing;
    const isGone = !(await listRuns(dir)).includes(header.id);
    const stored = isGone
      ? undefined
      : await this.services.suites.read('digests', { dir, run: header.id });
    if (this.#showing !== showing) return;
    if (!stored) return this.#view.close();
    if (comparison) return;
    if (stored.elsewhere && !elsewhere)
      return this.#follow({ ...showing, ...stored, live: undefined });
    const { digests, caveats, triage } = stored;
    if (digests !== showing.digests) this.#view.send({ type: 'digests', digests, caveats, triage });
    if ((live ?? elsewhere) && !stored.elsewhere) this.#view.send({ type: 'finished' });
    Object.assign(showing, stored, { live: undefined });
    await this.#sendNotes(showing);
  }

  async #sendNotes(showing: Showing): Promise<void> {
    const notes = await notesOn(showing);
    if (this.#showing === showing) this.#view.send(notes);
  }

  #sendSteps(): void {
    if (!this.#showing) return;
    const { dir, header } = this.#showing;
    this.#view.send({ type: 'minds', steps: this.services.minds.stepsOf({ dir, header }) });
    this.#view.send({
      type: 'mending',
      steps: this.services.mending.stepsOf({ dir, run: header.id }),
    });
  }

  #sendFingerprints(dir: string): void {
    const { fingerprints } = this.services.suites.known(dir)?.outline ?? {};
    if (fingerprints) this.#view.send({ type: 'fingerprints', fingerprints });
  }
}

function messageFor(told: Told): ToPanel {
  if (told.type === 'listening' || told.type === 'notice') return told;
  if (told.type !== 'ended-episodes') return { type: 'progress', events: [told] };
  const status = told.progress && showProgress(told.progress);
  return { type: 'digests', digests: pack(told.digests), status };
}
