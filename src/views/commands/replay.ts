import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { overridesOf } from '../../models/access';
import { runFile } from '../../store/paths';
import { readHeader } from '../../store/runs';
import type { Expected } from '../../workflows/replay/expected';
import { readerOfLog } from '../../workflows/replay/log-reader';
import type { Keys } from '../keys';
import { reveal, uriOf } from '../locations';
import type { Play } from '../playing';
import { inert, register, requireTrust, type Target } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import { pickEpisode } from './pick-episode';

const CHOICES: (vscode.QuickPickItem & Expected)[] = [
  { label: 'What happened here', detail: 'The agent was right.', expect: 'played' },
  { label: 'Nothing changes', detail: 'The state stays as it was.', expect: 'unchanged' },
  {
    label: 'What the original task expects',
    detail: 'The customer wants the same as before.',
    expect: 'original',
  },
  { label: 'Something else…', detail: 'Say it in a sentence, for a judge to rule on.' },
];

export function activateReplay(
  suites: Suites,
  runs: Runs,
  keys: Keys,
  play: Play,
): vscode.Disposable[] {
  /** The episodes whose saving is under way, which a second click must not start again. */
  const saving = new Set<string>();

  async function replay(target: Target, takeOver: boolean): Promise<void> {
    const picked = await pickEpisode(suites, target, 'all');
    if (!picked) return;
    const { outline, run, episode, byVoice } = picked;
    await play(outline, { run, episode, from: target.from, takeOver }, byVoice);
  }

  /** A scored log may lie outside any suite. */
  async function toSave(target: Target) {
    const { dir, run, episode } = target;
    if (dir && run && episode) return requireTrust() && { dir, run, episode };
    const picked = await pickEpisode(suites, target, 'all');
    return picked && { dir: picked.outline.dir, run: picked.run, episode: picked.episode };
  }

  async function save(picked: { dir: string; run: string; episode: string }): Promise<void> {
    const overrides = overridesOf();
    const header = await readHeader(runFile(picked.dir, picked.run));
    const reader = header && readerOfLog(header, overrides);
    const input = { ...picked, overrides, key: reader && (await keys.keyFor(reader)) };
    const saved = await runs.alone('save', input).catch(async (thrown) => {
      if (!(thrown instanceof SetupError && thrown.remedy === 'name-expectation')) throw thrown;
      const expected = await askWhatShouldHappen(thrown.message);
      return expected && runs.alone('save', { ...input, ...expected });
    });
    if (!saved) return;
    const { dir, file, written, notes } = saved;
    await suites.refresh(dir);
    await reveal(uriOf(dir, file));
    const message = [...(written ? [`Wrote ${file}.`] : []), ...notes].join(' ');
    void vscode.window.showInformationMessage(inert(message));
  }

  return [
    register('replay', (target) => replay(target, false)),

    register('takeOver', (target) => replay(target, true)),

    register('saveAsTask', async (target) => {
      const input = await toSave(target);
      const key = JSON.stringify(input);
      if (!input || saving.has(key)) return;
      saving.add(key);
      await save(input).finally(() => saving.delete(key));
    }),
  ];
}

async function askWhatShouldHappen(why: string): Promise<Expected | undefined> {
  const options = { title: 'What should happen?', placeHolder: why, ignoreFocusOut: true };
  const choice = await vscode.window.showQuickPick(CHOICES, options);
  if (!choice || choice.expect) return choice && { expect: choice.expect };
  const should = await vscode.window.showInputBox({
    title: options.title,
    prompt: 'A statement that the judge must find true',
    placeHolder: 'The agent leaves the order as it is, and says so.',
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : 'Write a statement.'),
  });
  return should === undefined ? undefined : { should };
}
