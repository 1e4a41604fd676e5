import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import { readSessions } from '../formats/almanac/read';
import { countActions, countSimulated, countSources } from '../formats/almanac/session';
import { readWeights, showWeights } from '../formats/almanac/weights-file';
import { type Training, train } from '../workflows/almanac/train';
import { writeFiles } from '../workflows/almanac/write';
import { finish, LEGEND, showProvenance, showSlice } from './almanac-results';

interface TrainFlags {
  out: string;
  seed?: number;
  force?: boolean;
  json?: boolean;
}

export function almanacTrain(dir: string, { out, seed = 0, force, json }: TrainFlags): number {
  const { sessions, problems } = readSessions(dir);
  const labelSources = countSources(sessions);
  if (Object.keys(labelSources).length === 0)
    throw new SetupError(
      [`No action at ${dir} has a label, so there is nothing to train on.`, ...problems].join('\n'),
    );
  const { weights, heldOut } = train(sessions, seed);
  const replacing = holdsWeights(out);
  writeFiles(new Map([[out, showWeights(weights)]]), force || replacing);
  const actions = countActions(sessions);
  return finish(
    {
      sessions: sessions.length,
      simulated: countSimulated(sessions),
      actions,
      out,
      seed,
      labelSources,
      heldOut,
      problems,
    },
    [
      `${count(sessions.length, 'session')}, ${count(actions, 'action')}. ${showProvenance(sessions)}`,
      ...showHeldOut(heldOut),
      '',
      `${replacing ? 'Replaced' : 'Wrote'} ${out}. A suite uses it through "mind.weights" in rehearse.yaml.`,
    ],
    json,
  );
}

function holdsWeights(file: string): boolean {
  try {
    return Boolean(readWeights(file));
  } catch {
    return false;
  }
}

function showHeldOut(heldOut: Training['heldOut']): string[] {
  if (!heldOut)
    return ['With one session none can be held out, so these weights are not validated.'];
  return [
    ...showSlice(`Held out by session, in ${heldOut.folds.length} folds`, heldOut),
    '',
    LEGEND,
  ];
}
