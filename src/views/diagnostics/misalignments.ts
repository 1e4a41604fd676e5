import { memoize } from '../../base/data/memoize';
import { type Location, warning } from '../../base/text/finding';
import { lineConcerned } from '../../metrics/mind/line-concerned';
import { showMisalignment } from '../../metrics/mind/misalignment';
import { marked } from '../marks';
import { resultsOf, type SuiteState } from '../standing';

/** For each task, where its last conversation went astray: one that failed, if any did. */
export const misalignmentsOn = memoize((state: SuiteState) => {
  const { tasks, prompt } = state.outline;
  const found = tasks.flatMap(({ id, location }) => {
    const astray = resultsOf(state, id).filter(({ misalignment, stale }) => misalignment && !stale);
    const outcome = astray.find(({ verdict }) => verdict === 'failed') ?? astray[0];
    if (!outcome?.misalignment) return [];
    const message = `${marked(`In ${id}`, outcome)}: ${showMisalignment(outcome.misalignment)}`;
    const at = (place: Location) => ({
      ...warning(place, 'misalignment', message),
      severity: 'info' as const,
      outcome,
    });
    const line = lineConcerned(outcome.misalignment, prompt);
    return { onTask: at(location), onPrompt: line && at(line) };
  });
  return {
    tasks: found.map(({ onTask }) => onTask),
    prompt: found.flatMap(({ onPrompt }) => onPrompt ?? []),
  };
});
