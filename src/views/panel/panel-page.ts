import * as vscode from 'vscode';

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
