// The rules that the offline stand-ins move by, each in ALMANAC's labels.

import type { Alignment, LABELS, MentalModel } from './mental-model';

type Label<Field extends keyof typeof LABELS> = keyof (typeof LABELS)[Field];
type Row = [
  Label<'team_goal'>,
  Label<'partner_intent'>,
  Label<'self_reasoning'>,
  why: string,
  Alignment?,
];

const RULES = {
  open: ['figuring-out', 'no-signal', 'grounding', 'I open the conversation.'],
  ask: [
    'building-understanding',
    'probably-understood',
    'grounding',
    'My next call needs a value that I have not heard.',
  ],
  answer: ['building-understanding', 'waiting', 'grounding', 'I give what I was asked for.'],
  direct: ['clear', 'waiting', 'executing', 'I tell my partner their next step.'],
  check: [
    'clear',
    'probably-understood',
    'confirming',
    'I say what I take to be right, and wait for an answer.',
  ],
  agree: ['clear', 'understood', 'confirming', 'I see nothing wrong in the offer.'],
  act: ['clear', 'understood', 'executing', 'I have all that the next step needs.'],
  wait: ['building-understanding', 'no-signal', 'waiting', 'My next step is not due yet.'],
  close: ['clear', 'understood', 'executing', 'I have no step left.'],
  puzzled: [
    'resolving',
    'no-signal',
    'grounding',
    'I cannot use what I was told.',
    'missing-information',
  ],
  repeat: [
    'resolving',
    'misunderstood',
    'repairing',
    'It did not get across, so we try again.',
    'unclear-communication',
  ],
  correct: [
    'resolving',
    'misunderstood',
    'repairing',
    'What one of us has is wrong.',
    'different-state',
  ],
  refuse: ['resolving', 'misunderstood', 'repairing', 'I want nothing changed.', 'different-goal'],
  'give-up': [
    'resolving',
    'no-signal',
    'executing',
    'My call failed, and I have no other to try.',
    'technical-fault',
  ],
} satisfies Record<string, Row>;

export type StandInRule = keyof typeof RULES;

export function labelsOfRule(rule: StandInRule): MentalModel {
  const [team_goal, partner_intent, self_reasoning, rationale, aligned = 'yes']: Partial<Row> =
    RULES[rule] ?? [];
  return { team_goal, partner_intent, self_reasoning, aligned, rationale };
}
