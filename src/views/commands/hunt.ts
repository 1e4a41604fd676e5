import * as vscode from 'vscode';
import { excerpt } from '../../base/text/wording';
import {
  type Hunted,
  showDismissed,
  showFind,
  showHunt,
  showTried,
} from '../../workflows/hunt/wording';
import { rangeOf, reveal, uriOf } from '../locations';
import type { Panel } from '../panel/panel';
import { agreeToCost, pickSuite } from '../pickers';
import { withCancelButton } from '../progress';
import { execute, inert, register, requireTrust } from '../register-command';
import type { Runs } from '../runs';
import type { Stores } from '../stores';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';
import type { Playing } from '../worker/protocol';

export function activateHunt(
  suites: Suites,
  stores: Stores,
  runs: Runs,
  panel: Panel,
): vscode.Disposable[] {
  const hunting = new Set<string>();

  /** Gives the job that the user has agreed to. */
  async function offer(input: Playing, rules: string[]) {
    const estimate = await agreeToCost('Hunt for failures?', 'Hunt', (maxCalls) =>
      runs.alone('estimateHunt', { ...input, request: { rules, maxCalls } }),
    );
    if (!estimate) return undefined;
    const { realTools, maxCalls } = estimate;
    const isAgreed =
      !realTools ||
      (await vscode.window.showWarningMessage(
        'This hunt may act for real.',
        { modal: true, detail: inert(realTools) },
        'Hunt with real tools',
      ));
    return isAgreed ? { ...input, request: { rules, maxCalls }, agreed: realTools } : undefined;
  }

  /** The first find's task, sentence and conversation, or else the attempts. */
  async function show(dir: string, { finds: [find], run }: Hunted): Promise<void> {
    const state = await suites.refresh(dir);
    if (!find) return run ? panel.show({ dir, run }) : undefined;
    await reveal(uriOf(dir, find.file));
    await panel.show({ dir, run: find.run, episode: find.episode });
    const at = state?.outline.rules.find(({ id }) => id === find.rule)?.sentence ?? find.prompt;
    // A selection would be lost to whatever the user happens to be typing.
    if (at)
      await reveal(uriOf(dir, at.file), rangeOf({ ...at, endLine: at.line, endColumn: at.column }));
  }

  return [
    register('hunt', async (target) => {
      const state = requireTrust() && (await pickSuite(suites, target.dir));
      if (!state) return;
      const { outline } = state;
      const { dir } = outline;
      if (hunting.has(dir))
        return void vscode.window.showInformationMessage(
          'A hunt in this suite is under way already.',
        );
      hunting.add(dir);
      try {
        const input = await runs.inputFor(outline, { byVoice: false });
        const all = await runs.alone('estimateHunt', { ...input, request: {} });
        const rules = await pickRules(all.rules, outline);
        const job = rules && (await offer(input, rules));
        const hunted =
          job && (await withCancelButton('Hunting', (options) => runs.alone('hunt', job, options)));
        if (!hunted) return;
        await stores.read(dir);
        await show(dir, hunted);
        const { run } = hunted;
        void vscode.window
          .showInformationMessage(inert(accountOf(hunted)), ...(run ? ['Show the attempts'] : []))
          .then((choice) => choice && execute('showResult', { dir, run }));
      } finally {
        hunting.delete(dir);
      }
    }),
  ];
}

async function pickRules(ids: string[], { rules }: Outline): Promise<string[] | undefined> {
  if (ids.length === 1) return ids;
  const items = ids.map((label) => {
    const { summary = 'A built-in safety check.' } = rules.find(({ id }) => id === label) ?? {};
    return { label, description: excerpt(summary), picked: true };
  });
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Hunt for failures',
    placeHolder: 'Which rules should customers try to make the agent break?',
    canPickMany: true,
    matchOnDescription: true,
  });
  return picked?.length ? picked.map(({ label }) => label) : undefined;
}

function accountOf(hunted: Hunted): string {
  const finds = hunted.finds.map(
    (find) =>
      `${showFind(find)} It is saved as ${find.file}.${find.fair ? '' : ` ${find.fairness}`}`,
  );
  const dismissed = hunted.dismissed.map(showDismissed);
  const tried = showTried(hunted).map((line) => `${line}.`);
  return [showHunt(hunted), ...finds, ...tried, ...dismissed].join(' ');
}
