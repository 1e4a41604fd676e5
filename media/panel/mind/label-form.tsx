import {
  ALIGNMENTS,
  FIELDS,
  LABELS,
  type MentalModel,
  OTHER,
} from '../../../src/events/mental-model';
import { usePage, useTyped } from '../page';

export const TITLES: Record<keyof MentalModel, string> = {
  team_goal: 'Team goal',
  partner_intent: 'Partner intent',
  self_reasoning: 'Self-reasoning',
  aligned: 'Alignment',
  rationale: 'Rationale',
};

interface Props {
  name: string;
  corrected: MentalModel;
  correct(labels: MentalModel): void;
}

/** Each change is stored at once. An empty field has no label of the user's. */
export function LabelForm({ name, corrected, correct }: Props) {
  const [rationale = corrected.rationale ?? '', setRationale] = useTyped(name);
  if (!usePage().inEditor) return null;
  const set = (key: keyof MentalModel, value: string) =>
    correct(
      Object.fromEntries(
        Object.entries({ ...corrected, [key]: value.trim() }).filter(([, label]) => label),
      ),
    );
  const store = (text: string) => {
    if (text.trim() !== (corrected.rationale ?? '')) set('rationale', text);
  };
  const choices = [
    ...FIELDS.map((field) => [field, { ...LABELS[field], [OTHER]: 'Other' }] as const),
    ['aligned', ALIGNMENTS] as const,
  ];
  return (
    <section>
      <h3>Your labels</h3>
      {choices.map(([key, options]) => (
        <label key={key}>
          <span>{TITLES[key]}</span>
          <select
            value={corrected[key] ?? ''}
            onChange={({ currentTarget }) => set(key, currentTarget.value)}
          >
            <option value="">(none)</option>
            {Object.entries(options).map(([id, text]) => (
              <option key={id} value={id}>
                {text}
              </option>
            ))}
          </select>
        </label>
      ))}
      <label>
        <span>{TITLES.rationale}</span>
        <input
          type="text"
          value={rationale}
          onInput={({ currentTarget }) => setRationale(currentTarget.value)}
          // Text that came back after a reload has not changed, as the browser sees it.
          onBlur={({ currentTarget: { value } }) => store(value)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && store(currentTarget.value)}
        />
      </label>
    </section>
  );
}
