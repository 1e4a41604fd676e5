import { extname } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { count } from '../base/text/wording';
import { isLabelled } from '../formats/almanac/session';
import type { ModelChoices } from '../models/access';
import { GIVENS, type Given } from '../workflows/almanac/cases';
import {
  askModel,
  type EvaluationRequest,
  estimateEvaluation,
  evaluate,
  prepareEvaluation,
} from '../workflows/almanac/evaluate';
import {
  EXPORT_FORMATS,
  exportSessions,
  isSessionFiles,
  sessionsAt,
} from '../workflows/almanac/export';
import { importSessions } from '../workflows/almanac/import';
import { type TrainingRequest, train } from '../workflows/almanac/train';
import { storeFolder } from '../workflows/locate';
import { accessOf, cancellably, endpointOf, namesIn } from './access';
import { showEvaluation, showSources, showTraining } from './almanac-results';
import { type Reply, replyWithProblems } from './reply';

export const ALMANAC_COMMANDS = {
  eval: evalCommand,
  train: trainCommand,
  export: exportCommand,
  open: openCommand,
};

const HOW_TO_LABEL =
  'Correct labels in the panel, run with "mind.self_reports", or add --predictions after "rehearse explain --lanes".';

async function evalCommand(
  dir: string,
  flags: ModelChoices & EvaluationRequest & { given?: string[]; dryRun?: boolean },
): Promise<Reply> {
  const endpoint = endpointOf(flags);
  const plan = prepareEvaluation(dir, flags);
  if (flags.given) plan.givens = chosenGivens(namesIn(flags.given), plan.givens);
  if (flags.dryRun) {
    const estimate = estimateEvaluation(plan, endpoint);
    return replyWithProblems(estimate, [
      `It would take ${count(estimate.calls, 'call')}, for ${count(estimate.actions, 'action')}.`,
    ]);
  }
  const answers =
    endpoint && (await cancellably((signal) => askModel(plan, endpoint, accessOf(flags, signal))));
  const evaluation = evaluate(plan, answers);
  return replyWithProblems(evaluation, showEvaluation(evaluation));
}

function chosenGivens(names: readonly string[], possible: readonly Given[]): Given[] {
  const known = Object.keys(GIVENS);
  for (const name of names) {
    if (!known.includes(name))
      throw new SetupError(`Unknown --given "${name}". ${suggestion(name, known)}`);
    if (!possible.some((given) => given === name))
      throw new SetupError(
        `--given ${name} needs a profile beside a session, such as STUDY_guide_profile.txt.`,
      );
  }
  return possible.filter((given) => names.includes(given));
}

function trainCommand(dir: string, flags: TrainingRequest): Reply {
  const { training, replaced } = train(dir, flags);
  return replyWithProblems(training, showTraining(training, replaced));
}

async function exportCommand(
  name = 'last',
  flags: { out: string; format?: string; force?: boolean; suite?: string; predictions?: boolean },
): Promise<Reply> {
  const { out, format = extname(out) === '.jsonl' ? 'chat' : 'almanac', force } = flags;
  if (!EXPORT_FORMATS.includes(format))
    throw new SetupError(`Unknown format "${format}". ${suggestion(format, EXPORT_FORMATS)}`);
  if (flags.predictions && isSessionFiles(name))
    throw new SetupError('--predictions is for a stored run, and these are session files.');
  const { sessions, problems } = await sessionsAt(name, flags);
  if (format === 'chat' && !sessions.some(({ steps }) => steps.some(isLabelled)))
    throw new SetupError(`No action has a label, so there is nothing to tune on. ${HOW_TO_LABEL}`);
  const exported = { ...exportSessions(sessions, format, out, force), problems };
  const { actions, labelled, labelSources } = exported;
  return replyWithProblems(exported, [
    `Wrote ${count(sessions.length, 'session')} to ${out}: ${count(actions, 'action')}, ${labelled} with labels.`,
    labelled > 0 ? showSources(labelSources) : HOW_TO_LABEL,
  ]);
}

function openCommand(path: string, { suite }: { suite?: string }): Reply {
  const imported = importSessions(path, storeFolder(suite));
  return replyWithProblems(imported, [
    `Stored ${count(imported.episodes.length, 'session')} as the run ${imported.run}.`,
    'Open it in the editor, or write its page with "rehearse report --out sessions.html".',
  ]);
}
