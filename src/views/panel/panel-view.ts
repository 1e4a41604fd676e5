import * as vscode from 'vscode';
import type { FromPanel, ToPanel } from '../../formats/panel-messages';

const VIEW_TYPE = 'rehearse.run';

interface Listeners {
  onMessage(message: FromPanel): void;
  onClose(): void;
  /** The window has been reloaded. It gives false, or throws, if there is nothing to show any more. */
  onRestore(): Promise<boolean>;
}

/** The panel's tab and its webview, which come back in their place after a reload. */
export class PanelView implements vscode.Disposable {
  readonly #assets: vscode.Uri;
  readonly #serializer: vscode.Disposable;
  #view: Promise<vscode.WebviewPanel> | undefined;
  /** Present once the page can hear. */
  #page: vscode.Webview | undefined;

  constructor(
    extensionUri: vscode.Uri,
    private readonly listeners: Listeners,
  ) {
    this.#assets = vscode.Uri.joinPath(extensionUri, 'dist');
    this.#serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (view) => {
        if (this.#view) return view.dispose();
        this.#view = Promise.resolve(this.#adopt(view));
        if (!(await listeners.onRestore().catch(() => false))) view.dispose();
      },
    });
  }

  /** `makeRoom` is called only if it has no place yet. */
  async open(makeRoom: () => Promise<vscode.ViewColumn>): Promise<void> {
    this.#view ??= this.#create(makeRoom);
    const view = await this.#view.catch((thrown) => {
      this.#view = undefined;
      throw thrown;
    });
    view.reveal(view.viewColumn, true);
  }

  send(message: ToPanel): void {
    void this.#page?.postMessage(message);
  }

  close(): void {
    void this.#view?.then((view) => view.dispose());
  }

  /** The tab stays, for the next extension host to take up. */
  dispose(): void {
    this.#serializer.dispose();
  }

  async #create(makeRoom: () => Promise<vscode.ViewColumn>): Promise<vscode.WebviewPanel> {
    // VS Code hands a tab back only once it is seen, so one from before a reload may lie behind another.
    const { tabGroups } = vscode.window;
    const asleep = tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .find(
        ({ input }) =>
          input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE),
      );
    const viewColumn = asleep?.group.viewColumn ?? (await makeRoom());
    const view = vscode.window.createWebviewPanel(
      VIEW_TYPE,
      'Rehearse',
      { viewColumn, preserveFocus: true },
      { retainContextWhenHidden: true },
    );
    if (asleep) void tabGroups.close(asleep, true);
    return this.#adopt(view);
  }

  #adopt(view: vscode.WebviewPanel): vscode.WebviewPanel {
    const { webview } = view;
    webview.options = { enableScripts: true, localResourceRoots: [this.#assets] };
    webview.html = pageFor(webview, this.#assets);
    webview.onDidReceiveMessage((message: FromPanel) => {
      if (message.type === 'ready') this.#page = webview;
      this.listeners.onMessage(message);
    });
    view.onDidDispose(() => {
      this.#view = undefined;
      this.#page = undefined;
      this.listeners.onClose();
    });
    return view;
  }
}

/** The page may load its own script and style sheet, and play the sound that it is sent, and nothing else. */
export function pageFor(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const nonce = crypto.randomUUID();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; media-src blob:; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Rehearse</title>
    <link rel="stylesheet" href="${asset('panel.css')}">
  </head>
  <body><script nonce="${nonce}" src="${asset('panel.js')}"></script></body>
</html>`;
}
