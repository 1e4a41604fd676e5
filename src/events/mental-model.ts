import * as s from '../base/data/shape';

// The categories are ALMANAC's (Chen et al., arXiv 2606.06388). Its files hold these sentences exactly.
export const LABELS = {
  team_goal: {
    'figuring-out': 'Still figuring out what we needed to do',
    'building-understanding': 'Working toward a shared understanding',
    clear: 'Clear on what to do and working on it',
    resolving: 'Something was unclear and we were working it out',
  },
  partner_intent: {
    understood: 'Understood the situation and we were on the same page',
    'probably-understood': 'Probably understood our situation but I was not fully sure',
    waiting: 'Is waiting for more information to understand the situation',
    misunderstood: 'Misunderstood and we were not aligned',
    'no-signal': 'Gave no clear signal either way',
  },
  self_reasoning: {
    executing: 'Executing a plan we already agreed on',
    exploring: 'Exploring on my own to gather information',
    confirming: 'Confirming the situation with my partner',
    grounding: 'Grounding by sharing or requesting information to align',
    repairing: 'Repairing a mistake or misunderstanding',
    waiting: 'Waiting for more information',
  },
} as const;

export type Field = keyof typeof LABELS;
export const FIELDS = Object.keys(LABELS) as Field[];

/** Any text that is none of a field's sentences. */
export const OTHER = 'other';

/** `yes`, or why not. */
export const ALIGNMENTS = {
  yes: 'Aligned',
  'different-goal': 'Different goal',
  'different-state': 'Different view of the state',
  'missing-information': 'Missing information',
  'unclear-communication': 'Unclear communication',
  'technical-fault': 'A technical fault',
  other: 'Not aligned',
} as const;

export type Alignment = keyof typeof ALIGNMENTS;

/** What one side thought at one action. Each of the three fields holds an id, or `other`. */
export type MentalModel = s.Fields<typeof mentalModel>;
export const mentalModel = {
  team_goal: s.maybe(s.text),
  partner_intent: s.maybe(s.text),
  self_reasoning: s.maybe(s.text),
  aligned: s.maybe(s.word<Alignment>()),
  rationale: s.maybe(s.text),
};

export function idsOf(field: Field): string[] {
  return Object.keys(LABELS[field]);
}

/** The id of a sentence, or of an id. Undefined for a missing value. */
function labelOf(field: Field, text: string): string | undefined {
  if (!text) return undefined;
  return Object.entries<string>(LABELS[field]).find((entry) => entry.includes(text))?.[0] ?? OTHER;
}

export function sentenceOf(field: Field, id: string): string {
  return Object.entries(LABELS[field]).find(([known]) => known === id)?.[1] ?? 'Other';
}

/** The labels among texts from outside, by their keys. What is empty, or no alignment, stays out. */
export function labelsFrom(textAt: (key: keyof MentalModel) => string): MentalModel {
  const entries = [
    ...FIELDS.map((field) => [field, labelOf(field, textAt(field))]),
    ['aligned', Object.keys(ALIGNMENTS).find((id) => id === textAt('aligned'))],
    ['rationale', textAt('rationale')],
  ];
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** The labels that the user has set for one action. They replace any set before, so an empty set clears them. */
export type Correction = s.TypeOf<typeof correction>;
export const correction = s.fields({
  run: s.text,
  episode: s.text,
  /** The index of the action's event. */
  action: s.whole,
  labels: s.fields(mentalModel),
});
