import * as vscode from 'vscode';
import type { TaskOutline } from '../engine/outline';
import { explainCheck } from '../metrics/explain';
import type { PastOutcome } from '../store/latest';
import { lastOfTask } from '../store/past';
import { error, type Finding, type Fix, warning } from '../text/finding';
import { breachesOn } from './breaches';
import { commandFor, type Name } from './commands';
import { fileOf, rangeOf, uriOf, YAML_FILES } from './locations';
import { marked } from './marks';
import { misalignmentsOn } from './misalignments';
import type { SuiteState, Suites } from './suites';

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** A finding about a result can open the episode that it comes from. */
type Shown = Finding & { outcome?: PastOutcome };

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

function findingsOf(state: SuiteState): Shown[] {
  const { outline, latest } = state;
  const results = outline.tasks.flatMap((task) =>
    lastOfTask(latest, task.id).flatMap((outcome) => resultFindings(task, outcome)),
  );
  // Trials of a task often fail alike.
  const all = [
    ...results,
    ...breachesOn(state).tasks,
    ...misalignmentsOn(state).tasks,
    ...outline.findings,
  ];
  return [
    ...new Map(
      all.map((one) => [`${one.file}:${one.line}:${one.column} ${one.message}`, one]),
    ).values(),
  ];
}

/** Places come from the file as it is now, so a failure follows its expectation through edits. */
function resultFindings(task: TaskOutline, outcome: PastOutcome): Shown[] {
  if (!task.fingerprint) return [];
  const stale = task.fingerprint !== outcome.fingerprint;
  const lead = (word: string) =>
    marked(word, { offline: outcome.offline, backend: outcome.backend, stale });

  const failures = outcome.checks
    .filter(({ holds }) => holds === false)
    .map((check) =>
      error(
        task.places[check.place] ?? task.location,
        'failed',
        `${lead('Failed')}: ${explainCheck(check).join('\n')}`,
      ),
    );
  // A forbidden call is told on its own expectation.
  const violations = outcome.violations.filter(({ kind }) => kind !== 'forbidden-action');
  failures.push(
    ...violations.map(({ kind, detail }) =>
      error(task.location, kind, `${lead('Failed')}: ${detail}`),
    ),
  );
  const warnings = outcome.warnings.map(({ kind, detail }) =>
    warning(task.location, kind, `${lead('Warning')}: ${detail}`),
  );
  const whole =
    outcome.verdict === 'failed'
      ? error(task.location, 'failed', `${lead('Failed')}: ${outcome.reason}`)
      : warning(task.location, 'ungraded', `${lead('Ungraded')}: ${outcome.reason}`);
  const told = failures.length > 0 || outcome.verdict === 'passed';
  const own = [...(told ? failures : [whole]), ...warnings].map(
    (finding): Shown => ({ ...finding, outcome, ...(stale && { severity: 'info' }) }),
  );
  return stale ? own : [...own, ...outcome.faults];
}

export function diagnosticOf(finding: Finding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    rangeOf(finding),
    finding.message,
    SEVERITIES[finding.severity],
  );
  return Object.assign(diagnostic, { source: 'Rehearse', code: finding.rule });
}

export function fixAction(finding: Finding, fix: Fix, uri: vscode.Uri): vscode.CodeAction {
  const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnosticOf(finding)];
  action.isPreferred = fix === finding.fix;
  action.edit = new vscode.WorkspaceEdit();
  action.edit.replace(uri, rangeOf(fix.location), fix.text);
  return action;
}

export function episodeActions(
  dir: string,
  { run, id, verdict, blame }: PastOutcome,
): vscode.CodeAction[] {
  const action = (name: Name, title: string) =>
    Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
      command: commandFor(name, title, { dir, run, episode: id }),
    });
  const next = blame ? action('tryFix', 'Try a fix') : action('findCause', 'Find the cause');
  return [
    action('showResult', 'Show the conversation'),
    ...(verdict === 'failed' ? [next, action('replay', 'Replay from the bad turn')] : []),
  ];
}

function actionFor(dir: string, finding: Shown): vscode.CodeAction[] {
  const { fix, outcome } = finding;
  if (fix) return [fixAction(finding, fix, uriOf(dir, fix.location.file))];
  return outcome ? episodeActions(dir, outcome) : [];
}
