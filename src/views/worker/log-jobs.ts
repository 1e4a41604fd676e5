import { estimateScoring } from '../../workflows/score/estimate';
import { type ScoreRequest, withScoring } from '../../workflows/score/prepare';
import { score } from '../../workflows/score/score';
import { showProgress } from '../../workflows/sweep/wording';
import { accessOf, TELL_EVERY_MS } from './model-jobs';
import type { Caller, Playing } from './protocol';

export interface OnLogs extends Omit<Playing, 'dir'> {
  paths: string[];
  request: ScoreRequest;
}

export const logJobs = {
  estimateScoring(input: OnLogs, caller: Caller) {
    return withScoring(input.paths, input.request, accessOf(input, caller), (scoring) =>
      estimateScoring(scoring, caller.signal),
    );
  },

  score(input: OnLogs, caller: Caller) {
    const access = accessOf(input, caller);
    let toldAt = 0;
    return withScoring(input.paths, input.request, access, async (scoring) => {
      caller.tell(scoring.header);
      const { run, stopped, problems, warnings } = await score(scoring, {
        ...access,
        onEpisode(_, progress) {
          if (Date.now() - toldAt < TELL_EVERY_MS) return;
          toldAt = Date.now();
          access.notify?.(showProgress(progress));
        },
      });
      return { run: run.header.id, stopped, problems, warnings };
    });
  },
};
