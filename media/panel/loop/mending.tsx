import type { MendingStep, Mending as Work } from '../../../src/formats/panel-messages';
import { showFix, showResult, showUnquoted } from '../../../src/metrics/compare/wording';
import { OFFLINE_BLAME } from '../../../src/workflows/blame/wording';
import { Action, RuleLink, Source } from '../controls';
import { usePage, useTyped } from '../page';
import { Mark, statusOf } from '../status';
import { Hunks, isOffered, Lines, SafetyLine, VariationList } from './comparison';

const WORK: Record<Work, { busy: string; failed: string }> = {
  'find-cause': { busy: 'Working out the cost…', failed: 'The search could not begin.' },
  'start-search': { busy: 'Finding the cause…', failed: 'The search did not finish.' },
  'try-fix': { busy: 'Asking for a fix…', failed: 'No fix was proposed.' },
  'test-fix': { busy: 'Testing the edit…', failed: 'The edit was not tested.' },
  'accept-fix': { busy: 'Making the edit…', failed: 'The edit was not made.' },
};

interface Props {
  step: MendingStep;
  episode: string;
}

/** Where the way from a failure to an accepted edit stands. */
export function Mending({ step, episode }: Props) {
  const { fix, objection, tested, accepted, problem } = step;
  return (
    <div class="step">
      {objection && (
        <section aria-label="Fix">
          <h2>The test may be wrong</h2>
          <p>{objection.reason}</p>
          <p class="quiet">
            So {objection.model} proposes no edit. See the {objection.rule ? 'rule' : 'task'}{' '}
            {objection.rule ? (
              <RuleLink rule={objection.rule} />
            ) : (
              <Source sends={{ type: 'reveal', task: objection.task, place: objection.place }}>
                {objection.task}
              </Source>
            )}{' '}
            at {objection.file}:{objection.line}.
          </p>
        </section>
      )}
      {fix && (
        <section aria-label="Fix">
          <h2>{accepted ? 'The edit is now in your prompt' : 'A proposed edit'}</h2>
          <p>{fix.proposal.reason}</p>
          <Hunks hunks={fix.diff} />
          <Lines name="Quotes" of={showUnquoted(fix.proposal)} />
          <p class="quiet">
            Proposed by {fix.proposal.model}.{' '}
            {!accepted && <Action sends={{ type: 'show-edit', episode }}>Open the diff</Action>}
          </p>
        </section>
      )}
      {tested && !problem && (
        <section aria-label="Test">
          <p>
            <Mark status={statusOf(tested.works ?? null)} />
            <strong>{showFix(tested)}</strong> {showResult(tested)}{' '}
            <Action sends={{ type: 'show-test', episode }}>Show the test</Action>
          </p>
          <SafetyLine comparison={tested} />
          <VariationList comparison={tested} />
        </section>
      )}
      <Prompting step={step} episode={episode} />
    </div>
  );
}

/** What the step asks of the user now. */
function Prompting({ step, episode }: Props) {
  const { search, fix, tested, accepted, busy, problem } = step;
  const cancel = { type: 'cancel-step', episode } as const;
  if (busy)
    return (
      <div key="busy">
        <p>
          {WORK[busy.doing].busy} <span class="quiet">{busy.status}</span>
        </p>
        <progress aria-label={WORK[busy.doing].busy} />
        <p class="row">
          <Action sends={cancel} look="secondary">
            Stop
          </Action>
        </p>
      </div>
    );
  if (problem)
    return (
      <div key="problem">
        <p>
          <strong class="failed">{WORK[problem.doing].failed}</strong> {problem.message}
        </p>
        <p class="row">
          <Action sends={{ type: 'retry-step', episode }} look="primary">
            Retry
          </Action>
          {problem.ofModel && <Action sends={{ type: 'select-model' }}>Select model</Action>}
          <Action sends={cancel}>Cancel</Action>
        </p>
      </div>
    );
  if (search) return <Search search={search} episode={episode} />;
  if (!fix || accepted) return null;
  const isUnproven = typeof tested?.works !== 'boolean';
  return (
    <div key={tested ? 'tested' : 'untested'}>
      {!tested && <p>{fix.test}</p>}
      <p class="row">
        {isUnproven && (
          <Action sends={{ type: 'test-fix', episode }} look="primary">
            Test it
          </Action>
        )}
        {tested && isOffered(tested) && (
          <Action
            sends={{ type: 'accept-fix', episode }}
            look={tested.works ? 'primary' : undefined}
          >
            Accept the edit
          </Action>
        )}
        <Action sends={cancel}>Discard</Action>
      </p>
    </div>
  );
}

function Search({ search, episode }: Required<Pick<MendingStep, 'search'>> & { episode: string }) {
  const { price, detail, maxCalls, offline, from } = search;
  const { send } = usePage();
  const [limit = String(maxCalls), setLimit] = useTyped(`limit ${episode}`);
  // The price on show is for the old limit, so no search may start on it.
  const isChanged = Number(limit) !== maxCalls;
  const submit = (event: Event) => {
    event.preventDefault();
    if (isChanged) send({ type: 'find-cause', episode, from, maxCalls: Number(limit) });
    else send({ type: 'start-search', episode });
    setLimit(undefined);
  };
  return (
    <form aria-label="Search" onSubmit={submit}>
      <p>
        <strong>{price}</strong>
      </p>
      <p class="quiet">
        {detail} {offline && OFFLINE_BLAME}
      </p>
      <p class="row">
        <button type="submit" class="primary">
          {isChanged ? 'Update the cost' : 'Start'}
        </button>
        <Action sends={{ type: 'cancel-step', episode }}>Cancel</Action>
        {!offline && (
          <label class="quiet">
            At most{' '}
            <input
              type="number"
              min={1}
              max={999_999}
              required
              value={limit}
              onInput={({ currentTarget }) => setLimit(currentTarget.value)}
            />{' '}
            calls
          </label>
        )}
      </p>
    </form>
  );
}
