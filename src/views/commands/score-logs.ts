import * as vscode from 'vscode';
import { count } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { chooseModels, describeModel, endpointsOf } from '../../models/endpoints';
import type { ScoreRequest } from '../../workflows/score/prepare';
import { showBudget, showEstimate } from '../../workflows/sweep/wording';
import { findEditorModel } from '../editor-models';
import type { Keys } from '../keys';
import type { Panel } from '../panel/panel';
import { askForLimit, askForNumber, chooseSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Stores } from '../stores';
import { type Suites, unsavedTexts } from '../suites';
import type { OnLogs } from '../worker/log-jobs';
import { keySlot } from '../worker/protocol';

const [READ, SAMPLE, LIMITED, UNREAD] = ['Read', 'Take a sample…', 'Set a limit…', 'Use no model'];
const MAX_NOTICES = 3;

export function activateScoreLogs(
  suites: Suites,
  stores: Stores,
  runs: Runs,
  keys: Keys,
  panel: Panel,
): vscode.Disposable[] {
  /** A log holds real customers' words, so it goes nowhere before the user has seen where, and at what cost. */
  async function agreed(job: OnLogs): Promise<OnLogs | undefined> {
    const { request } = job;
    const [reader] = endpointsOf(request.readers ?? {});
    if (!reader) return job;
    const estimate = await withCancelButton('Reading the logs', (options) =>
      runs.alone('estimateScoring', job, options),
    );
    if (!estimate) return undefined;
    const detail = [
      `The conversations are sent to ${describeModel(reader)}, which reads consent, rules and what each customer was due.`,
      showBudget(request),
    ];
    const choice = await vscode.window.showInformationMessage(
      inert(showEstimate(estimate, 'conversation')),
      { modal: true, detail: inert(detail.filter(Boolean).join('\n\n')) },
      ...(estimate.calls > 0 ? [READ, SAMPLE, LIMITED, UNREAD] : [READ, UNREAD]),
    );
    const changed = (change: ScoreRequest) =>
      agreed({ ...job, request: { ...request, ...change } });
    if (choice === UNREAD) return changed({ readers: {}, maxCost: undefined });
    if (choice === LIMITED) return askForLimit(estimate).then((limit) => limit && changed(limit));
    if (choice === SAMPLE) {
      const sample = await askForNumber('Take a sample', 'Read how many conversations?');
      return sample ? changed({ sample }) : undefined;
    }
    if (!choice) return undefined;
    if (reader.api === 'vscode') await findEditorModel(reader.name);
    const key = await keys.keyFor(reader);
    return { ...job, keys: key ? { [keySlot(reader)]: key } : {} };
  }

  return [
    register('scoreLogs', async (target) => {
      const state = requireTrust() && (await chooseSuite(suites, undefined));
      const paths = state && (target.dir ? [target.dir] : await pickLogs());
      if (!state || !paths) return;
      const { dir, models = {} } = state.outline;
      const overrides = overridesOf();
      const { judges, reader } = chooseModels({ models }, overrides);
      const readers = { judges: judges.slice(0, 1), reader };
      const request = { suite: dir, readers, resume: true };
      const job = await agreed({ paths, request, overrides, unsaved: unsavedTexts(), keys: {} });
      const scored =
        job && (await withCancelButton('Scoring', (options) => runs.alone('score', job, options)));
      await stores.read(dir);
      if (!scored) return;
      const { run, stopped, problems, warnings } = scored;
      await panel.show({ dir, run });
      const notices = [
        stopped && `Scoring stopped. ${stopped} To go on, score the same logs again.`,
        problems.length > 0 && `${count(problems.length, 'part')} of the logs could not be read.`,
        ...[...problems, ...warnings].slice(0, MAX_NOTICES),
      ].filter(Boolean);
      if (notices.length > 0) void vscode.window.showWarningMessage(inert(notices.join(' ')));
    }),
  ];
}

/** On Windows and Linux, one dialog cannot offer both files and folders. */
async function pickLogs(): Promise<string[] | undefined> {
  const title = 'Score logs';
  const kind = await vscode.window.showQuickPick(
    [
      { label: 'Files…', detail: 'Logs or traces, in JSON or JSON Lines', canSelectFiles: true },
      { label: 'A folder…', detail: 'All the logs below it', canSelectFiles: false },
    ],
    { title },
  );
  if (!kind) return undefined;
  const { canSelectFiles } = kind;
  const picked = await vscode.window.showOpenDialog({
    title,
    canSelectFiles,
    canSelectFolders: !canSelectFiles,
    canSelectMany: canSelectFiles,
  });
  return picked?.map(({ fsPath }) => fsPath);
}
