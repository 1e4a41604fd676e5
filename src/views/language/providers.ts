import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { kindOfFile } from '../../suite/find';
import { rangeOf, uriOf, YAML_FILES } from '../locations';
import { plainText } from '../register-command';
import type { Suites } from '../suites';
import type { Completion } from './complete';
import type { Entry } from './look-up';
import type { Place } from './meaning';
import { activateStrayTasks } from './stray-tasks';

const KINDS: Record<Completion['kind'], vscode.CompletionItemKind> = {
  key: vscode.CompletionItemKind.Property,
  tool: vscode.CompletionItemKind.Function,
  persona: vscode.CompletionItemKind.User,
  rule: vscode.CompletionItemKind.Reference,
  value: vscode.CompletionItemKind.EnumMember,
};

// The language code brings the YAML parser with it, so it is imported on first use.
export function activateLanguage(suites: Suites): vscode.Disposable[] {
  async function placeOf({ uri }: vscode.TextDocument): Promise<Place | undefined> {
    const kind = kindOfFile(uri.fsPath);
    const dir = kind && suites.dirOf(uri.fsPath);
    // Names from a moment ago will do, and typing must not wait for a whole check.
    const state = dir && (suites.known(dir) ?? (await suites.current(dir)));
    return kind && state ? { kind, outline: state.outline } : undefined;
  }

  async function entryAt(document: vscode.TextDocument, position: vscode.Position) {
    const place = await placeOf(document);
    const { lookUp } = await import('./look-up');
    const entry = place && lookUp(document.getText(), document.offsetAt(position), place);
    if (!entry) return undefined;
    const range = new vscode.Range(
      document.positionAt(entry.start),
      document.positionAt(entry.end),
    );
    return { entry, range, dir: place.outline.dir };
  }

  return [
    ...activateStrayTasks(suites),
    vscode.languages.registerCompletionItemProvider(YAML_FILES, {
      async provideCompletionItems(document, position) {
        const place = await placeOf(document);
        const { complete } = await import('./complete');
        const range = document.getWordRangeAtPosition(position, /\w[\w-]*/);
        return (place ? complete(document.getText(), document.offsetAt(position), place) : []).map(
          ({ label, kind, insert, documentation }) =>
            Object.assign(new vscode.CompletionItem(label, KINDS[kind]), {
              insertText: insert,
              keepWhitespace: true,
              documentation,
              range,
            }),
        );
      },
    }),
    vscode.languages.registerHoverProvider(YAML_FILES, {
      async provideHover(document, position) {
        const found = await entryAt(document, position);
        return found && new vscode.Hover(hoverOf(found.entry), found.range);
      },
    }),
    vscode.languages.registerDefinitionProvider(YAML_FILES, {
      async provideDefinition(document, position) {
        const found = await entryAt(document, position);
        if (!found) return undefined;
        const {
          entry: { definition, file },
          range: originSelectionRange,
          dir,
        } = found;
        const targetUri = definition
          ? uriOf(dir, definition.file)
          : file && vscode.Uri.joinPath(document.uri, '..', file);
        if (!targetUri || !existsSync(targetUri.fsPath)) return undefined;
        const targetRange = definition ? rangeOf(definition) : new vscode.Range(0, 0, 0, 0);
        return [{ originSelectionRange, targetUri, targetRange }];
      },
    }),
  ];
}

function hoverOf({ signature, manual, description }: Entry): vscode.MarkdownString[] {
  return [
    signature && new vscode.MarkdownString().appendCodeblock(signature, 'typescript'),
    description && plainText(description),
    manual && new vscode.MarkdownString(manual),
  ].filter((part) => part instanceof vscode.MarkdownString);
}
