import { Episodes } from './episodes';
import { LiveBar } from './live-bar';
import { ComparisonView } from './loop/comparison';
import { Overview } from './overview/overview';
import { usePage } from './page';
import { isSeveral } from './rows';
import { RunHeading } from './run-heading';

export function App() {
  const { state, choices, shown } = usePage();
  const { comparison, run, live } = state;
  const several = isSeveral(run.header);
  // With no episode to speak for it, a run speaks for itself.
  const isBare = !shown || (shown.digest?.missing && !run.episodes.has(shown.id));
  return (
    <main tabIndex={-1}>
      {comparison ? (
        <ComparisonView comparison={comparison} />
      ) : (
        <>
          {(several || isBare) && <RunHeading />}
          {choices.tab === 'overview' ? <Overview /> : <Episodes key={run.header.id} />}
          {live && <LiveBar />}
        </>
      )}
    </main>
  );
}
