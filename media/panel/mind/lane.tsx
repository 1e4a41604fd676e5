import { excerpt, inWords } from '../../../src/base/text/wording';
import type { Belief } from '../../../src/events/events';
import {
  ALIGNMENTS,
  FIELDS,
  type Field,
  type MentalModel,
  sentenceOf,
} from '../../../src/events/mental-model';
import type { Prediction } from '../../../src/events/predictor';
import type { Beliefs } from '../../../src/metrics/mind/beliefs';
import { Fold } from '../controls';
import { LabelForm, TITLES } from './label-form';

const SOURCES: Record<Belief['source'], string> = {
  model: 'Predicted by a model',
  checkpoint: 'Self-reported at a checkpoint (model-labelled)',
  afterwards: 'Self-reported afterwards (model-labelled)',
  participant: 'Labelled by the participant',
};

interface Props {
  name: string;
  beliefs: Beliefs;
  corrected: MentalModel;
  correct(labels: MentalModel): void;
}

/** What one side probably believed just before one of its actions. */
export function Lane({ name, beliefs: { local, stored }, corrected, correct }: Props) {
  const model = stored.find(
    (belief) => belief.source === 'model' && FIELDS.some((field) => belief[field]),
  );
  const predicted: Partial<Prediction> = model ?? local;
  const source = model ? 'model' : 'local';
  const reports = stored.filter((belief) => belief !== model);
  const reported = reports.some((report) => report.source !== 'model' && !report.problem);
  // The mark of a misalignment goes by the same order.
  const modelled = stored.find((belief) => belief.source === 'model' && belief.aligned);
  const aligned = corrected.aligned ?? modelled?.aligned ?? local.aligned ?? 'yes';
  const alignedBy = modelled ? 'model' : 'local';
  const sure = (key: Field | 'aligned') => {
    if (corrected[key]) return 'yours';
    const chance = predicted.confidence?.[key];
    return chance === undefined ? '' : `${Math.round(100 * chance)}%`;
  };
  const differs = (field: Field) =>
    reports.some((report) => report[field] && report[field] !== predicted[field]);
  const summary = (
    <>
      {FIELDS.map((field) => {
        const label = corrected[field] ?? predicted[field];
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
            <small>{sure(field)}</small>
          </span>
        );
      })}
      <span class="label">
        <span class={aligned === 'yes' ? 'quiet' : 'ungraded'}>
          {ALIGNMENTS[aligned].toLowerCase()}
        </span>
        <small>{corrected.aligned || alignedBy === source ? sure('aligned') : alignedBy}</small>
      </span>
      <small class="source">
        predicted: {source}
        {reported && ', and reported'}
      </small>
    </>
  );
  return (
    <Fold name={name} class={`lane ${aligned === 'yes' ? '' : 'astray'}`} summary={summary}>
      <Account title={model ? SOURCES.model : 'Predicted by the local rules'} labels={predicted} />
      {model && <Account title="Predicted by the local rules" labels={local} />}
      {reports.map((report) => (
        <Account key={report.source} title={SOURCES[report.source]} labels={report} />
      ))}
      <LabelForm name={name} corrected={corrected} correct={correct} />
    </Fold>
  );
}

function Account({
  title,
  labels,
}: {
  title: string;
  labels: Partial<Prediction> & Pick<Belief, 'problem'>;
}) {
  const { aligned, rationale, next, problem } = labels;
  const rows = [
    ...FIELDS.map((field) => [TITLES[field], labels[field] && sentenceOf(field, labels[field])]),
    [TITLES.aligned, aligned && ALIGNMENTS[aligned]],
    [TITLES.rationale, rationale],
    ['Next action', next && `${next.type}${next.content ? `: ${excerpt(next.content, 120)}` : ''}`],
  ].filter(([, text]) => text);
  return (
    <section>
      <h3>{title}</h3>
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
