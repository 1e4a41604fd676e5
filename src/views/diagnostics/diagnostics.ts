import * as vscode from 'vscode';
import type { Finding, Fix } from '../../base/text/finding';
import { fileOf, rangeOf, uriOf, YAML_FILES } from '../locations';
import { commandFor, type Name } from '../register-command';
import type { Standing } from '../standing';
import type { Suites } from '../suites';
import { findingsOf, type SuiteFinding } from './suite-findings';

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

export function activateDiagnostics(suites: Suites): vscode.Disposable[] {
  // Suites may share a file, so each has a collection that it can replace whole.
  const collections = new Map<string, vscode.DiagnosticCollection>();
  const publish = (dir: string) => {
    const collection =
      collections.get(dir) ?? vscode.languages.createDiagnosticCollection('rehearse');
    collections.set(dir, collection);
    const state = suites.known(dir);
    collection.clear();
    collection.set(
      (state ? findingsOf(state) : []).map((finding) => [
        uriOf(dir, finding.file),
        [diagnosticOf(finding)],
      ]),
    );
  };
  const fixes: vscode.CodeActionProvider = {
    async provideCodeActions({ uri }, range) {
      const state = await suites.around(uri);
      if (!state) return [];
      const { dir } = state.outline;
      return findingsOf(state)
        .filter(
          (finding) => finding.file === fileOf(dir, uri) && rangeOf(finding).intersection(range),
        )
        .flatMap((finding) => actionFor(dir, finding));
    },
  };
  return [
    suites.onDidChange(publish),
    vscode.languages.registerCodeActionsProvider(YAML_FILES, fixes, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    new vscode.Disposable(() => vscode.Disposable.from(...collections.values()).dispose()),
  ];
}

export function diagnosticOf(finding: Finding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    rangeOf(finding),
    finding.message,
    SEVERITIES[finding.severity],
  );
  return Object.assign(diagnostic, { source: 'Rehearse', code: finding.rule });
}

export function quickFix(title: string, parts: Partial<vscode.CodeAction>): vscode.CodeAction {
  return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), parts);
}

export function fixAction(finding: Finding, fix: Fix, uri: vscode.Uri): vscode.CodeAction {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, rangeOf(fix.location), fix.text);
  const diagnostics = [diagnosticOf(finding)];
  return quickFix(fix.title, { diagnostics, isPreferred: fix === finding.fix, edit });
}

export function episodeActions(
  dir: string,
  { run, id, verdict, blame, offline }: Standing,
): vscode.CodeAction[] {
  const action = (name: Name, title: string) =>
    quickFix(title, { command: commandFor(name, title, { dir, run, episode: id }) });
  const next =
    blame && !blame.failure.picked && !offline
      ? action('tryFix', 'Try a fix')
      : action('findCause', 'Find the cause');
  return [
    action('showResult', 'Show the conversation'),
    ...(verdict === 'failed' ? [next, action('replay', 'Replay from the bad turn')] : []),
  ];
}

function actionFor(dir: string, finding: SuiteFinding): vscode.CodeAction[] {
  const { fix, outcome } = finding;
  if (fix) return [fixAction(finding, fix, uriOf(dir, fix.location.file))];
  return outcome ? episodeActions(dir, outcome) : [];
}
