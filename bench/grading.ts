import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DATA, TAU2 } from '../conformance/shared';
import { accessOf } from '../src/cli/access';
import { NO_READERS } from '../src/grading/reader';
import { episodeOf } from '../src/workflows/score/episode';
import { withScoring } from '../src/workflows/score/prepare';
import { type Figure, medianMs } from './measure';

/** Set-up, the reference solution, the replay, the checks and the verdict, with no reader and nothing kept between episodes. */
export async function grading(): Promise<Figure[]> {
  const episodes = join(TAU2, 'episodes');
  const options = { readers: NO_READERS, signal: new AbortController().signal };
  const figures: Figure[] = [];
  for (const domain of existsSync(episodes) ? ['retail', 'telecom'] : []) {
    const files = readdirSync(episodes).filter((file) => file.startsWith(domain));
    const paths = files.map((file) => join(episodes, file));
    await withScoring(paths, { tau2Data: DATA }, accessOf({}), async (scoring) => {
      const recordings = [...scoring.read(scoring.left)];
      const all = async () => {
        for (const { recording } of recordings) await episodeOf(recording, scoring, options);
      };
      const [first, warm] = [await medianMs(all, 1), await medianMs(all)];
      const work = `grading one of ${recordings.length} recorded ${domain} episodes`;
      figures.push(
        { work: `${work}, first pass`, value: first / recordings.length, unit: 'ms', goal: 3 },
        { work: `${work}, later passes`, value: warm / recordings.length, unit: 'ms', goal: 3 },
      );
    });
  }
  return figures;
}
