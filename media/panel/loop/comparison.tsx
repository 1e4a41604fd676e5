import { entryOf, showInterval, showValue } from '../../../src/metrics/catalogue';
import type { MetricChange } from '../../../src/metrics/compare/changes';
import type { Comparison } from '../../../src/metrics/compare/comparison';
import type { Hunk } from '../../../src/metrics/compare/prompt-diff';
import {
  outcomeOf,
  showChange,
  showDoubt,
  showFix,
  showNeeded,
  showOutcome,
  showResult,
  showRules,
  showSafety,
  showUngated,
  showUngraded,
  showUnquoted,
  showVariation,
  VERDICTS,
} from '../../../src/metrics/compare/wording';
import { showMark } from '../../../src/metrics/marks';
import { Action, Sections } from '../controls';
import { Badge, Mark, statusOf, Tags } from '../status';
import { ChangedTasks } from './changed-tasks';

const STATUSES = { better: 'passed', worse: 'failed', unknown: 'ungraded' } as const;
const LINES: Record<string, string> = { '+': 'added', '-': 'removed' };

export function ComparisonView({ comparison }: { comparison: Comparison }) {
  const { verdict, offline, proposal, works, runs, edits, notes, promptDiff, metrics, changed } =
    comparison;
  const open = (side: 'before' | 'after', label: string) => (
    <Action sends={{ type: 'open-compared', run: runs[side] }} title={runs[side]}>
      {label}
    </Action>
  );
  const moved = Object.values(metrics).filter(({ before, after }) => before !== after).length;
  // That the whole cannot be told apart is not the news, if a task has certainly broken.
  const hasRegressed = !proposal && verdict !== 'worse' && comparison.regressions.length > 0;
  const overall = hasRegressed && `Overall: ${VERDICTS[verdict].toLowerCase()}.`;
  return (
    <div class="comparison">
      <header class="verdict row">
        {hasRegressed ? (
          <Badge status="failed" word="Regressed" />
        ) : (
          <Badge status={STATUSES[verdict]} word={VERDICTS[verdict]} />
        )}
        <h1>{showResult(comparison)}</h1>
        <Tags of={[offline && 'offline', ...edits.map(({ part }) => `${part} edited too`)]} />
      </header>
      {!proposal && <Regressions comparison={comparison} />}
      <SafetyLine comparison={comparison} />
      <p class="quiet">
        {[overall, showNeeded(comparison), ...notes].filter(Boolean).join(' ')} Open{' '}
        {open('before', 'the earlier run')} or {open('after', 'the later one')}.
      </p>
      {proposal && (
        <div class="step">
          <p>
            <Mark status={statusOf(works ?? null)} />
            <strong>{showFix(comparison)}</strong> {proposal.model} proposed it: {proposal.reason}
          </p>
          <VariationList comparison={comparison} />
          <Lines name="Quotes" of={showUnquoted(proposal)} />
          {isOffered(comparison) && (
            <p class="row">
              <Action sends={{ type: 'accept-compared' }} look={works ? 'primary' : undefined}>
                Accept the edit
              </Action>
            </p>
          )}
        </div>
      )}
      <section aria-label="Prompt">
        <h2>Prompt</h2>
        {promptDiff.length === 0 && <p class="quiet">It is the same in both runs.</p>}
        <Hunks hunks={promptDiff} />
      </section>
      <Lines name="Rules" of={showRules(comparison)} />
      <ChangedTasks changed={changed} />
      <Sections
        of={[
          Object.keys(metrics).length > 0 && {
            name: 'Metrics',
            hint: `${moved} changed`,
            content: <MetricChanges metrics={metrics} />,
          },
        ]}
      />
    </div>
  );
}

function Regressions({ comparison }: { comparison: Comparison }) {
  const { regressions, doubtful, marks } = comparison;
  const doubt = showDoubt(comparison);
  const more = [
    showUngated(comparison),
    showUngraded(comparison) ?? [],
    marks.map(showMark),
  ].flat();
  return (
    <section aria-label="Regressions">
      <h2>
        <Mark status={outcomeOf(comparison)} />
        {showOutcome(comparison)}
      </h2>
      <Lines name="What broke" of={[...regressions.map(({ message }) => message), ...more]} />
      {doubt && <p class="quiet">{doubt}</p>}
      <Lines name="In doubt" of={doubtful.map(({ message }) => message)} />
    </section>
  );
}

/** An edit that failed its test cannot be accepted. One that is only unproven is left to the user. */
export function isOffered({ works, tasks }: Comparison): boolean {
  return works !== false && tasks > 0;
}

export function Lines({ name, of }: { name: string; of: readonly string[] }) {
  return of.length > 0 ? (
    <ul aria-label={name}>
      {of.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  ) : null;
}

export function VariationList({ comparison }: { comparison: Comparison }) {
  const { tried = [] } = comparison.proposal?.variations ?? {};
  return <Lines name="Variations" of={tried.map(showVariation)} />;
}

export function SafetyLine({ comparison }: { comparison: Comparison }) {
  const safety = showSafety(comparison, (key) => entryOf(key).name.toLowerCase());
  return safety ? (
    <p class="failed" role="alert">
      {safety}
    </p>
  ) : null;
}

export function Hunks({ hunks }: { hunks: readonly Hunk[] }) {
  return (
    <>
      {hunks.map(({ file, line, lines }) => (
        <div key={`${file}:${line}`} class="hunk">
          <p class="quiet">
            {file}:{line}
          </p>
          {lines.map((text, at) => (
            <pre key={at} class={LINES[text[0] ?? '']}>{`${text[0]} ${text.slice(1)}`}</pre>
          ))}
        </div>
      ))}
    </>
  );
}

function MetricChanges({ metrics }: { metrics: Record<string, MetricChange> }) {
  const all = Object.entries(metrics);
  const isStill = ([key, { before, after }]: (typeof all)[number]) =>
    key !== 'pass^1' && before === after;
  const still = all.filter(isStill).map(([key]) => entryOf(key).name);
  return (
    <>
      <table aria-label="Metrics">
        <tbody>
          {all
            .filter((entry) => !isStill(entry))
            .map(([key, { before, after, change, interval }]) => {
              const { name, meaning, better } = entryOf(key);
              const gain = (change ?? 0) * (better === 'higher' ? 1 : -1);
              return (
                <tr key={key}>
                  <th scope="row" title={meaning}>
                    {name}
                    <small class="quiet">
                      {showValue(before)} → {showValue(after)}
                    </small>
                  </th>
                  <td class="value">
                    <strong class={gain > 0 ? 'passed' : gain < 0 ? 'failed' : ''}>
                      {showChange(change)}
                    </strong>
                    <small class="quiet">{showInterval(interval, showChange)}</small>
                  </td>
                </tr>
              );
            })}
        </tbody>
      </table>
      <p class="quiet">
        {still.length > 0 && `Unchanged: ${still.join('; ')}. `}
        {all.some(([, { interval }]) => interval) &&
          'The ranges are 95% intervals, from resampling the tasks.'}
      </p>
    </>
  );
}
