import {
  ALIGNMENTS,
  FIELDS,
  LABELS,
  type MentalModel,
  OTHER,
} from '../../../src/events/mental-model';

export const TITLES: Record<keyof MentalModel, string> = {
  team_goal: 'Team goal',
  partner_intent: 'Partner intent',
  self_reasoning: 'Self-reasoning',
  aligned: 'Alignment',
  rationale: 'Rationale',
};

interface Props {
  corrected: MentalModel;
  correct(labels: MentalModel): void;
}

/** Each change is stored at once. An empty field has no label of the user's. */
export function LabelForm({ corrected, correct }: Props) {
  const set = (key: keyof MentalModel, value: string) =>
    correct(
      Object.fromEntries(
        Object.entries({ ...corrected, [key]: value.trim() }).filter(([, label]) => label),
      ),
    );
  const choices = [
    ...FIELDS.map((field) => [field, { ...LABELS[field], [OTHER]: 'Other' }] as const),
    ['aligned', ALIGNMENTS] as const,
  ];
  return (
    <section class="labels in-editor">
      <h4>Your labels</h4>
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
          defaultValue={corrected.rationale ?? ''}
          onChange={({ currentTarget }) => set('rationale', currentTarget.value)}
        />
      </label>
    </section>
  );
}
