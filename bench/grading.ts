import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DATA, TAU2 } from '../conformance/shared';
import type { Started } from '../src/events/events';
import { openLogs } from '../src/formats/logs/open';
import { NO_READERS } from '../src/grading/reader';
import { episodeOf } from '../src/workflows/score/episode';
import { tau2Standards } from '../src/workflows/score/standards';
import { type Figure, medianMs } from './measure';

const STARTED: Started = {
  type: 'started',
  task: null,
  persona: 'none',
  modality: 'text',
  injection: 'none',
  trial: 0,
  prompt: '',
  safety: { identity: true, writes: [], falseClaim: 'warning' },
};

/** Set-up, the reference solution, the replay, the checks and the verdict, with no reader and nothing kept between episodes. */
export async function grading(): Promise<Figure[]> {
  const episodes = join(TAU2, 'episodes');
  const options = { irreversible: [], readers: NO_READERS, signal: new AbortController().signal };
  const figures: Figure[] = [];
  for (const domain of existsSync(episodes) ? ['retail', 'telecom'] : []) {
    const standards = await tau2Standards(domain, DATA);
    const files = readdirSync(episodes).filter((file) => file.startsWith(domain));
    const read = openLogs(files.map((file) => join(episodes, file))).read();
    const recordings = [...read].filter((one) => typeof one !== 'string');
    const all = async () => {
      for (const recording of recordings) await episodeOf(STARTED, recording, standards, options);
    };
    const [first, warm] = [await medianMs(all, 1), await medianMs(all)];
    const work = `grading one of ${recordings.length} recorded ${domain} episodes`;
    figures.push(
      { work: `${work}, first pass`, value: first / recordings.length, unit: 'ms', goal: 3 },
      { work: `${work}, later passes`, value: warm / recordings.length, unit: 'ms', goal: 3 },
    );
  }
  return figures;
}
