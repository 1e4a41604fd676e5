import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import { overridesOf } from '../../models/access';
import { chooseReviewer, describeModel } from '../../models/endpoints';
import type { Keys } from '../keys';
import { fileOf, uriOf } from '../locations';
import { pickSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { suitesUsing } from '../prompts';
import { execute, inert, register, requireTrust, type Target } from '../register-command';
import type { Runs } from '../runs';
import { type Suites, unsavedTexts } from '../suites';

export function activateDraftRule(suites: Suites, runs: Runs, keys: Keys): vscode.Disposable[] {
  return [
    register('draftRule', async (target) => {
      const { dir, at } = target.at ? target : atCursor(suites);
      const state = requireTrust() && (await pickSuite(suites, dir));
      if (!state || !at) return;
      const { models, dir: home } = state.outline;
      if (!models) throw new SetupError('The suite has errors. Mend them before adding to it.');
      const endpoint = chooseReviewer(models, overridesOf(), 'Drafting a rule');
      const input = {
        dir: home,
        unsaved: unsavedTexts(),
        at,
        endpoint,
        key: await keys.keyFor(endpoint),
      };
      const made = await withCancelButton(`Drafting with ${describeModel(endpoint)}…`, (options) =>
        runs.alone('draftRule', input, options),
      );
      if (!made) return;
      const { rule, tasks, files, notes } = made;
      await suites.refresh(home);
      // The rule ends up in front, as it is what most needs reading.
      for (const file of files.toReversed())
        await vscode.window.showTextDocument(uriOf(home, file), { preview: false });
      const message = [
        `The rule "${rule}" covers the sentence, with ${count(tasks.length, 'new task')}. Read the drafts before you trust them.`,
        ...notes,
      ];
      const within = files.find((file) => file.endsWith('.task.yaml'));
      void vscode.window
        .showInformationMessage(inert(message.join(' ')), ...(within ? ['Run'] : []))
        .then((choice) => choice && execute('runAll', { dir: home, within }));
    }),
  ];
}

function atCursor(suites: Suites): Target {
  const editor = vscode.window.activeTextEditor;
  const [state] = editor ? suitesUsing(suites, editor.document.uri) : [];
  if (!editor || !state)
    throw new SetupError("Put the cursor on a sentence of a suite's prompt first.");
  const { dir } = state.outline;
  const { line, character } = editor.selection.start;
  return {
    dir,
    at: { file: fileOf(dir, editor.document.uri), line: line + 1, column: character + 1 },
  };
}
