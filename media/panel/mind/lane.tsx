import { excerpt, inWords } from '../../../src/base/text/wording';
import {
  ALIGNMENTS,
  FIELDS,
  type Field,
  type MentalModel,
  sentenceOf,
} from '../../../src/events/mental-model';
import type { Account } from '../../../src/metrics/mind/beliefs';
import { Fold } from '../controls';
import { LabelForm, TITLES } from './label-form';

/** A lane shows the first of these that has labels. */
const SOURCES: Record<Account['source'], [short: string, long: string]> = {
  model: ['predicted by a model', 'Predicted by a model'],
  local: ['predicted by your weights', 'Predicted by the local predictor, with your weights'],
  participant: ['by the participant', 'Labelled by the participant'],
  checkpoint: ['self-reported', 'Self-reported at a checkpoint (model-labelled)'],
  afterwards: ['self-reported', 'Self-reported afterwards (model-labelled)'],
  'stand-in': ['offline: its own rule', "The offline stand-in's own rule"],
};

interface Props {
  name: string;
  accounts: readonly Account[];
  corrected: MentalModel;
  correct(labels: MentalModel): void;
}

/** What one side probably believed just before one of its actions. */
export function Lane({ name, accounts, corrected, correct }: Props) {
  const ranked = Object.keys(SOURCES).flatMap((source) =>
    accounts.filter((one) => one.source === source),
  );
  const first = ranked.find((one) => FIELDS.some((field) => one[field]));
  const labels = { ...first, ...corrected };
  const { aligned } = labels;
  const differs = (field: Field) =>
    ranked.some((one) => one.source !== 'local' && one[field] && one[field] !== first?.[field]);
  const yours = (key: Field | 'aligned') => corrected[key] && <small>yours</small>;
  const isEmpty = Object.keys(labels).length === 0;
  const summary = isEmpty ? (
    <small>no labels</small>
  ) : (
    <>
      {FIELDS.map((field) => {
        const label = labels[field];
        return (
          <span
            key={field}
            class={`label ${field}`}
            title={`${TITLES[field]}: ${label ? sentenceOf(field, label) : 'none'}`}
          >
            <span>
              {label ? inWords(label) : '–'}
              {differs(field) && <b title="The side itself reported otherwise"> ≠</b>}
            </span>
            {yours(field)}
          </span>
        );
      })}
      {aligned && (
        <span class="label">
          <span class={aligned === 'yes' ? 'quiet' : 'ungraded'}>
            {ALIGNMENTS[aligned].toLowerCase()}
          </span>
          {yours('aligned')}
        </span>
      )}
      {first && <small class="source">{SOURCES[first.source][0]}</small>}
    </>
  );
  return (
    <Fold
      name={name}
      class={`lane ${aligned && aligned !== 'yes' ? 'astray' : ''}`}
      summary={summary}
    >
      {ranked.map((account) => (
        <Labels key={account.source} {...account} />
      ))}
      <LabelForm name={name} corrected={corrected} correct={correct} />
    </Fold>
  );
}

function Labels(labels: Account) {
  const { source, aligned, rationale, next, problem } = labels;
  const rows = [
    ...FIELDS.map((field) => [TITLES[field], labels[field] && sentenceOf(field, labels[field])]),
    [TITLES.aligned, aligned && ALIGNMENTS[aligned]],
    [TITLES.rationale, rationale],
    ['Next action', next && `${next.type}${next.content ? `: ${excerpt(next.content, 120)}` : ''}`],
  ].filter(([, text]) => text);
  return (
    <section>
      <h3>{SOURCES[source]?.[1]}</h3>
      {rows.length === 0 && <p class="ungraded">{problem ?? 'The answer held no labels.'}</p>}
      <dl>
        {rows.map(([name, text]) => (
          <>
            <dt>{name}</dt>
            <dd>{text}</dd>
          </>
        ))}
      </dl>
    </section>
  );
}
