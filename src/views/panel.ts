import * as vscode from 'vscode';
import type { RunEvent } from '../events/events';
import type { FromPanel, ToPanel } from '../events/panel-messages';
import { findQuote } from '../text/quote';
import { execute } from './commands';
import { columnBesidePrompt } from './layout';
import { rangeOf, reveal, uriOf } from './locations';
import { pageFor } from './panel-page';
import { promptOfSuite } from './prompts';
import type { LiveRun } from './runs';
import type { Suites } from './suites';

interface Showing {
  dir: string;
  events: readonly RunEvent[];
  episode?: string;
  live?: LiveRun;
}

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
    const showing: Showing = { dir: live.dir, events: live.events, live };
    const finish = () => {
      showing.live = undefined;
      if (this.#showing === showing) this.#send({ type: 'finished' });
    };
    live.finished.then(finish, finish);
    return this.#show(showing);
  }

  showStored(dir: string, events: readonly RunEvent[], episode: string | undefined): Promise<void> {
    return this.#show({ dir, events, episode });
  }

  dispose(): void {
    this.#watching.dispose();
    this.#following?.dispose();
    void this.#view?.then((view) => view.dispose());
  }

  async #show(showing: Showing): Promise<void> {
    this.#showing = showing;
    this.#sendAll();
    this.#view ??= this.#create(showing.dir);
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
    webview.onDidReceiveMessage((message: FromPanel) => this.#receive(message, webview));
    view.onDidDispose(() => {
      this.#view = undefined;
      this.#page = undefined;
    });
    return view;
  }

  #receive(message: FromPanel, page: vscode.Webview): unknown {
    if (!this.#showing) return;
    const { dir, live } = this.#showing;
    switch (message.type) {
      case 'ready':
        this.#page = page;
        return this.#sendAll();
      case 'stop':
        return live?.stop();
      case 'select-model':
        return execute('selectModel', { dir });
      case 'run-again':
        return execute('runEpisode', { dir, task: message.task, persona: message.persona });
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
    const { dir, events, episode, live } = this.#showing;
    this.#following?.dispose();
    this.#following = live?.onProgress((event) => this.#send({ type: 'progress', event }));
    this.#send({ type: 'show', events: [...events], episode, live: live !== undefined });
    for (const event of live?.drafts.values() ?? []) this.#send({ type: 'progress', event });
    this.#sendFingerprints(dir);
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
