import { entryOf, showInterval, showValue } from '../../../src/metrics/catalogue';
import type { MetricChange } from '../../../src/metrics/compare/changes';
import type { Comparison } from '../../../src/metrics/compare/comparison';
import type { Hunk } from '../../../src/metrics/compare/prompt-diff';
import {
  showChange,
  showFix,
  showNeeded,
  showResult,
  showSafety,
  VERDICTS,
} from '../../../src/metrics/compare/wording';
import type { Page } from '../state';
import { ChangedTasks } from './changed-tasks';

const COLOURS = { better: 'passed', worse: 'failed', unknown: 'ungraded' };
const LINES: Record<string, string> = { '+': 'expected', '-': 'actual' };

export function ComparisonView({
  comparison,
  send,
}: Pick<Page, 'send'> & { comparison: Comparison }) {
  const { verdict, offline, proposal, edits, notes, promptDiff, metrics, changed } = comparison;
  const [safety, needed] = [showSafety(comparison), showNeeded(comparison)];
  const open = (side: 'before' | 'after', label: string) => (
    <button
      type="button"
      class="link turn"
      title={comparison.runs[side]}
      onClick={() => send({ type: 'open-compared', run: comparison.runs[side] })}
    >
      {label}
    </button>
  );
  return (
    <main class="comparison">
      <header class="verdict">
        <span class={`badge ${COLOURS[verdict]}`} role="status">
          {VERDICTS[verdict]}
        </span>
        {offline && <span class="tag">offline</span>}
        {edits.map(({ part }) => (
          <span key={part} class="tag ungraded">
            {part} edited too
          </span>
        ))}
        <h2>{showResult(comparison)}</h2>
      </header>
      {safety && (
        <p class="violation" role="alert">
          {safety}
        </p>
      )}
      <p class="quiet">
        {needed} Open {open('before', 'the earlier run')} or {open('after', 'the later one')}.
      </p>
      {notes.map((note) => (
        <p key={note} class="quiet">
          {note}
        </p>
      ))}
      {proposal && (
        <aside class="notice">
          <p>
            <strong>{showFix(comparison)}</strong> {proposal.model} proposed it: {proposal.reason}
          </p>
          <button
            type="button"
            class={comparison.works ? '' : 'secondary'}
            onClick={() => send({ type: 'accept-compared' })}
          >
            Accept the edit
          </button>
        </aside>
      )}
      <div class="abreast">
        <PromptDiff hunks={promptDiff} />
        <MetricChanges metrics={metrics} />
      </div>
      <ChangedTasks changed={changed} send={send} />
    </main>
  );
}

function PromptDiff({ hunks }: { hunks: readonly Hunk[] }) {
  return (
    <section aria-label="Prompt">
      <h3>Prompt</h3>
      {hunks.length === 0 && <p class="quiet">It is the same in both runs.</p>}
      {hunks.map(({ file, line, lines }) => (
        <div key={`${file}:${line}`} class="hunk">
          <p class="quiet">
            {file}:{line}
          </p>
          {lines.map((text) => (
            <pre key={text} class={LINES[text[0] ?? '']}>{`${text[0]} ${text.slice(1)}`}</pre>
          ))}
        </div>
      ))}
    </section>
  );
}

function MetricChanges({ metrics }: { metrics: Record<string, MetricChange> }) {
  const all = Object.entries(metrics);
  const isStill = ([key, { before, after }]: (typeof all)[number]) =>
    key !== 'pass^1' && before === after;
  const still = all.filter(isStill).map(([key]) => key);
  return (
    <section>
      <h3>Metrics</h3>
      <table class="plain" aria-label="Metrics">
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
                  </th>
                  <td class="value quiet">
                    {showValue(before)} → {showValue(after)}
                  </td>
                  <td class={`value ${gain > 0 ? 'passed' : gain < 0 ? 'failed' : ''}`}>
                    {showChange(change)}
                    {interval && <span class="range">{showInterval(interval, showChange)}</span>}
                  </td>
                </tr>
              );
            })}
        </tbody>
      </table>
      <p class="quiet">
        {still.length > 0 && `Unchanged: ${still.join(', ')}. `}
        {all.some(([, { interval }]) => interval) &&
          'The ranges are 95% intervals, from resampling the tasks.'}
      </p>
    </section>
  );
}
