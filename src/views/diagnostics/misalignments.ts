import { memoize } from '../../base/data/memoize';
import { type Location, warning } from '../../base/text/finding';
import { showMisalignment } from '../../metrics/mind/misalignment';
import { marked } from '../marks';
import { resultsOf, type SuiteState } from '../standing';

/** For each task, where its last conversation went astray: one that failed, or else one that was never cleared up. */
export const misalignmentsOn = memoize((state: SuiteState) =>
  state.outline.tasks.flatMap(({ id, location }) => {
    const astray = resultsOf(state, id).filter(({ misalignment, stale }) => misalignment && !stale);
    const outcome =
      astray.find(({ verdict }) => verdict === 'failed') ??
      astray.find(({ misalignment }) => !misalignment?.repaired);
    if (!outcome?.misalignment) return [];
    const message = `${marked(`In ${id}`, outcome)}: ${showMisalignment(outcome.misalignment)}`;
    const at = (place: Location) => ({
      ...warning(place, 'misalignment', message),
      severity: 'info' as const,
      outcome,
    });
    return { onTask: at(location), sentence: outcome.misalignment.prompt, at };
  }),
);
