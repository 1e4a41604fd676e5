import * as vscode from 'vscode';
import { SetupError } from '../../base/text/setup-error';
import { runFile } from '../../store/paths';
import { listHeaders, readHeader } from '../../store/runs';
import type { SweepRequest } from '../../workflows/sweep/prepare';
import { showBudget, showEstimate, showMatrix } from '../../workflows/sweep/wording';
import { askForLimit, pickSuite } from '../pickers';
import { agreesTo, type Play } from '../playing';
import { inert, register, requireTrust, type Target } from '../register-command';
import type { Runs } from '../runs';
import type { Suites } from '../suites';
import type { Outline } from '../worker/outline';
import { pickAxes } from './sweep-picker';

const [RUN, LIMITED, AFRESH] = ['Run', 'Set a limit…', 'Run without the cache'];

export function activateSweepCommands(suites: Suites, runs: Runs, play: Play): vscode.Disposable[] {
  /** Nothing is spent before the user has seen what it will come to. */
  async function offer(outline: Outline, request: SweepRequest): Promise<void> {
    const preview = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Estimating the sweep' },
      () => runs.estimate(outline.dir, request),
    );
    const { header, estimate, notices, budget } = preview;
    const fresh = request.cache === false && !request.resume && 'No reply comes from the cache.';
    const detail = [...notices, `${showMatrix(header)}.`, showBudget(budget), fresh]
      .filter(Boolean)
      .join('\n\n');
    const choices = [
      RUN,
      ...(estimate.calls > 0 ? [LIMITED] : []),
      ...(estimate.cached > 0 ? [AFRESH] : []),
    ];
    const choice = await vscode.window.showInformationMessage(
      inert(showEstimate(estimate)),
      { modal: true, detail: inert(detail) },
      ...choices,
    );
    const byVoice = header.sweep.modalities.includes('voice');
    if (choice === RUN) return void (await play(outline, { request }, byVoice));
    const change = choice === LIMITED ? await askForLimit(estimate) : choice && { cache: false };
    if (change) return offer(outline, { ...request, ...change });
  }

  /** By default, the newest sweep. */
  async function resume({ dir, run }: Target): Promise<void> {
    const state = requireTrust() && (await pickSuite(suites, dir));
    if (!state) return;
    const { outline } = state;
    const header = run
      ? await readHeader(runFile(outline.dir, run))
      : (await listHeaders(outline.dir)).find(({ sweep }) => sweep && !sweep.shard);
    const id = run ?? header?.id;
    if (!header || !id)
      throw new SetupError(`There is no ${run ? 'such run' : 'sweep'} to resume.`);
    if (header.sweep) return offer(outline, { selection: {}, resume: id });
    const byVoice = header.plan?.some(({ modality }) => modality === 'voice') ?? false;
    const { counts } = await suites.read('runRow', { dir: outline.dir, run: id });
    if (header.offline || (await agreesTo(counts?.left ?? 0, outline.tasks.length)))
      await play(outline, { resume: id }, byVoice);
  }

  return [
    register('runSweep', async (target) => {
      const state = requireTrust() && (await pickSuite(suites, target.dir));
      const selection = state && (target.selection ?? (await pickAxes(state.outline)));
      if (state && selection) await offer(state.outline, { selection });
    }),

    register('resumeSweep', resume),

    register('resumeRun', resume),
  ];
}
