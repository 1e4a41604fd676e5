import * as vscode from 'vscode';
import { type FromPanel, pack, type ToPanel } from '../../formats/panel-messages';
import { showProgress } from '../../workflows/sweep/wording';
import { columnBesidePrompt } from '../layout';
import type { LiveRun, Told } from '../live-run';
import { uriOf } from '../locations';
import { showError } from '../register-command';
import type { SuiteState, Suites } from '../suites';
import { pageFor } from './panel-page';
import { answer, notesOn, type Showing } from './panel-requests';

/** The one panel, which shows one run at a time. */
export class Panel implements vscode.Disposable {
  #view: Promise<vscode.WebviewPanel> | undefined;
  #page: vscode.Webview | undefined;
  #showing: Showing | undefined;
  #following: vscode.Disposable | undefined;
  /** The suite's results when the run was last read. Typing leaves them as they are. */
  #latest: SuiteState['latest'] | undefined;
  readonly #watching: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly suites: Suites,
  ) {
    this.#watching = suites.onDidChange((dir) => {
      if (dir !== this.#showing?.dir) return;
      this.#sendFingerprints(dir);
      void this.#sendVerdicts(this.#showing);
    });
  }

  showLive(live: LiveRun): Promise<void> {
    const { dir, header } = live;
    if (!header) return Promise.resolve();
    const showing: Showing = { dir, header, live };
    const finish = async () => {
      // A stored run also has its caveats, and the episodes that it never reached.
      const { digests, caveats } =
        (await this.suites.read('digests', { dir, run: header.id }).catch(() => undefined)) ?? {};
      Object.assign(showing, { digests, caveats });
      if (this.#showing !== showing) return;
      if (digests) this.#send({ type: 'digests', digests, caveats });
      this.#send({ type: 'finished' });
    };
    live.finished.then(finish, finish);
    return this.#show(showing);
  }

  async showStored(
    dir: string,
    run: string,
    view: Pick<Showing, 'episode' | 'comparison'> = {},
  ): Promise<void> {
    const reading = this.suites.read('digests', { dir, run });
    // The page takes a while to load, which it can do while the run is being read.
    await Promise.all([
      reading.then((stored) => this.#show({ dir, ...view, ...stored })),
      this.#open(dir),
    ]);
  }

  /** Closes, if it shows a run that is gone. */
  forget(run: string): void {
    if (this.#showing?.header.id === run) void this.#view?.then((view) => view.dispose());
  }

  dispose(): void {
    this.#watching.dispose();
    this.#following?.dispose();
    void this.#view?.then((view) => view.dispose());
  }

  async #show(showing: Showing): Promise<void> {
    this.#showing = showing;
    this.#sendAll();
    await this.#open(showing.dir);
  }

  async #open(dir: string): Promise<void> {
    this.#view ??= this.#create(dir);
    const view = await this.#view.catch((thrown) => {
      this.#view = undefined;
      throw thrown;
    });
    view.reveal(view.viewColumn, true);
  }

  async #create(dir: string): Promise<vscode.WebviewPanel> {
    const prompt = this.suites.known(dir)?.outline.prompt[0]?.file;
    const viewColumn = await columnBesidePrompt(prompt ? uriOf(dir, prompt) : undefined);
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist');
    const view = vscode.window.createWebviewPanel(
      'rehearse.run',
      'Rehearse',
      { viewColumn, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [assets], retainContextWhenHidden: true },
    );
    const { webview } = view;
    webview.html = pageFor(webview, assets);
    webview.onDidReceiveMessage((message: FromPanel) =>
      this.#receive(message, webview).catch(showError),
    );
    view.onDidDispose(() => {
      this.#view = undefined;
      this.#page = undefined;
      this.#showing = undefined;
    });
    return view;
  }

  async #receive(message: FromPanel, page: vscode.Webview): Promise<void> {
    if (message.type === 'ready') {
      this.#page = page;
      return this.#sendAll();
    }
    const showing = this.#showing;
    const reply = showing && (await answer(message, showing, this.suites));
    if (reply && this.#showing === showing) this.#send(reply);
  }

  /** The events so far, and from then on each as it comes. */
  #sendAll(): void {
    if (!this.#showing) return;
    const { dir, header, digests, caveats, episode, live, comparison } = this.#showing;
    this.#following?.dispose();
    this.#following = live?.onProgress((told) => this.#send(messageFor(told)));
    this.#send({
      type: 'show',
      header,
      digests: digests ?? pack(live?.digests ?? []),
      caveats,
      episode,
      comparison,
      live: live?.isOver === false,
    });
    if (live) this.#send({ type: 'progress', events: [...live.events, ...live.drafts.values()] });
    if (live?.say) this.#send({ type: 'listening' });
    this.#sendFingerprints(dir);
    this.#sendNotes(this.#showing).catch(showError);
  }

  async #sendNotes(showing: Showing): Promise<void> {
    const notes = await notesOn(showing);
    if (this.#showing === showing) this.#send(notes);
  }

  /** A verdict may have been overruled, here or in a terminal. */
  async #sendVerdicts(showing: Showing): Promise<void> {
    const { dir, header, live } = showing;
    const latest = this.suites.known(dir)?.latest;
    if (live?.isOver === false || (latest && latest === this.#latest)) return;
    this.#latest = latest;
    // The run may have been deleted.
    const stored = await this.suites
      .read('digests', { dir, run: header.id })
      .catch(() => undefined);
    if (!stored || stored.digests === showing.digests) return;
    const { digests, caveats } = stored;
    Object.assign(showing, { digests, caveats });
    if (this.#showing === showing) this.#send({ type: 'digests', digests, caveats });
  }

  #sendFingerprints(dir: string): void {
    const { fingerprints } = this.suites.known(dir)?.outline ?? {};
    if (fingerprints) this.#send({ type: 'fingerprints', fingerprints });
  }

  #send(message: ToPanel): void {
    void this.#page?.postMessage(message);
  }
}

function messageFor(told: Told): ToPanel {
  if (told.type === 'listening') return told;
  if (told.type === 'notice') return { type: 'digests', digests: pack([]), status: told.message };
  if (told.type !== 'ended-episodes') return { type: 'progress', events: [told] };
  const status = told.progress && showProgress(told.progress);
  return { type: 'digests', digests: pack(told.summaries.map(({ digest }) => digest)), status };
}
