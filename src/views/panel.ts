import * as vscode from 'vscode';
import type { Progress } from '../engine/protocol';
import type { RunHeader } from '../events/events';
import { type Packed, pack } from '../events/packing';
import type { FromPanel, ToPanel } from '../events/panel-messages';
import { readAudio } from '../store/audio';
import { readCorrections, storeCorrection } from '../store/corrections';
import { showProgress } from '../sweep/progress';
import { findQuote } from '../text/quote';
import { execute, showError } from './commands';
import { columnBesidePrompt } from './layout';
import type { LiveRun } from './live-run';
import { rangeOf, reveal, uriOf } from './locations';
import { pageFor } from './panel-page';
import { promptOfSuite } from './prompts';
import type { Suites } from './suites';

interface Showing {
  dir: string;
  header: RunHeader;
  /** Absent while they are the live run's. */
  digests?: Packed;
  episode?: string;
  live?: LiveRun;
}

const COMMANDS = {
  'select-model': 'selectModel',
  resume: 'resumeSweep',
  delete: 'deleteRun',
  export: 'exportReport',
  'past-runs': 'openRun',
} as const;

/** The one panel, which shows one run at a time. */
export class Panel implements vscode.Disposable {
  #view: Promise<vscode.WebviewPanel> | undefined;
  #page: vscode.Webview | undefined;
  #showing: Showing | undefined;
  #following: vscode.Disposable | undefined;
  readonly #watching: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly suites: Suites,
  ) {
    this.#watching = suites.onDidChange(
      (dir) => dir === this.#showing?.dir && this.#sendFingerprints(dir),
    );
  }

  showLive(live: LiveRun): Promise<void> {
    const { dir, header } = live;
    if (!header) return Promise.resolve();
    const showing: Showing = { dir, header, live };
    const finish = async () => {
      // A stored sweep also lists the episodes that it never reached.
      const stored =
        header.sweep && (await this.suites.storedDigests(dir, header.id).catch(() => undefined));
      showing.digests = stored?.digests;
      if (this.#showing !== showing) return;
      if (stored) this.#send({ type: 'digests', digests: stored.digests });
      this.#send({ type: 'finished' });
    };
    live.finished.then(finish, finish);
    return this.#show(showing);
  }

  async showStored(dir: string, run: string, episode?: string): Promise<void> {
    const reading = this.suites.storedDigests(dir, run);
    // The page takes a while to load, which it can do while the run is being read.
    await Promise.all([
      reading.then((stored) => this.#show({ dir, episode, ...stored })),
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

  async #receive(message: FromPanel, page: vscode.Webview): Promise<unknown> {
    if (message.type === 'ready') {
      this.#page = page;
      return this.#sendAll();
    }
    if (!this.#showing) return;
    const showing = this.#showing;
    const { dir, header, live } = showing;
    switch (message.type) {
      case 'open': {
        const events = await this.suites.storedEpisode(dir, header.id, message.episode);
        return this.#showing === showing && this.#send({ type: 'progress', events });
      }
      case 'correct': {
        const { episode, action, labels } = message;
        storeCorrection(dir, { run: header.id, episode, action, labels });
        return this.#sendCorrections(showing);
      }
      case 'audio':
        return this.#send({ ...message, wav: await readAudio(dir, message.name) });
      case 'stop':
        return live?.stop();
      case 'select-model':
      case 'resume':
      case 'delete':
      case 'export':
      case 'past-runs':
        return execute(COMMANDS[message.type], { dir, run: header.id });
      case 'run-again': {
        const { task, persona, modality, injection } = message;
        return execute('runEpisode', { dir, task, persona, modality, injection });
      }
      case 'reveal-prompt': {
        const state = this.suites.known(dir);
        const files = state ? promptOfSuite(state).files : [];
        const [at] = files.flatMap(
          ({ file, text }) => findQuote(file, text, message.quote, message.line) ?? [],
        );
        const file = (at ?? files[0])?.file;
        return file && reveal(uriOf(dir, file), at && rangeOf(at));
      }
      case 'reveal': {
        const task = this.suites.known(dir)?.outline.tasks.find(({ id }) => id === message.task);
        const location = task && (task.places[message.place ?? ''] ?? task.location);
        return location && reveal(uriOf(dir, location.file), rangeOf(location));
      }
    }
  }

  /** The events so far, and from then on each as it comes. */
  #sendAll(): void {
    if (!this.#showing) return;
    const { dir, header, digests, episode, live } = this.#showing;
    this.#following?.dispose();
    this.#following = live?.onProgress((told) => this.#send(messageFor(told)));
    this.#send({
      type: 'show',
      header,
      digests: digests ?? pack(live?.digests ?? []),
      episode,
      live: live?.isOver === false,
    });
    if (live) this.#send({ type: 'progress', events: [...live.events, ...live.drafts.values()] });
    this.#sendFingerprints(dir);
    this.#sendCorrections(this.#showing).catch(showError);
  }

  async #sendCorrections(showing: Showing): Promise<void> {
    const corrections = (await readCorrections(showing.dir)).filter(
      ({ run }) => run === showing.header.id,
    );
    if (this.#showing === showing) this.#send({ type: 'corrections', corrections });
  }

  #sendFingerprints(dir: string): void {
    const tasks = this.suites.known(dir)?.outline.tasks ?? [];
    this.#send({
      type: 'fingerprints',
      tasks: Object.fromEntries(tasks.map(({ id, fingerprint }) => [id, fingerprint])),
    });
  }

  #send(message: ToPanel): void {
    void this.#page?.postMessage(message);
  }
}

function messageFor(told: Progress): ToPanel {
  if (told.type === 'notice') return { type: 'digests', digests: pack([]), status: told.message };
  if (told.type !== 'ended-episodes') return { type: 'progress', events: [told] };
  const status = told.progress && showProgress(told.progress);
  return { type: 'digests', digests: pack(told.summaries.map(({ digest }) => digest)), status };
}
