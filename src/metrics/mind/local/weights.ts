import { FIELDS, type Field, idsOf, OTHER } from '../../../events/mental-model';
import type { Weights } from '../../../suite/schema/mind';

type Table = Weights[string];

/** A support call is made of questions even when all is well, so there they count for less against it. */
const ROUTINE_QUESTIONS = { 'part:agent': 0.8, 'part:customer': 0.8 };

// These were set by reasoning about how people ground a conversation. No data was fitted.
// They lean towards the rarer labels, which are the ones that tell the user something.
const TEAM_GOAL: Table = {
  'figuring-out': {
    always: -1.6,
    opening: 3.6,
    early: 1.2,
    'own:confusion': 0.6,
    'lately:progress': -1,
  },
  'building-understanding': {
    always: -0.3,
    early: 2.2,
    'lately:questions': 1.5,
    'partner:question': 0.6,
    'own:question': 0.4,
    'partner:comparison': 0.7,
    'own:comparison': 0.7,
    'partner:hedge': 0.4,
    'own:hedge': 0.4,
    blind: 0.3,
  },
  clear: {
    ...ROUTINE_QUESTIONS,
    always: 0.6,
    'lately:progress': 0.6,
    'own:work': 0.5,
    'partner:work': 0.3,
    'partner:acknowledgement': 0.5,
    'own:acknowledgement': 0.3,
    'partner:direction': 0.2,
  },
  resolving: {
    always: -0.8,
    opening: -1,
    'lately:trouble': 2.2,
    'lately:questions': 0.5,
    'partner:confusion': 2,
    'own:confusion': 1.8,
    'partner:repair': 1.6,
    'own:repair': 1.3,
    'own:undoing': 1.3,
    'partner:undoing': 0.9,
    'own:error': 2.4,
    'partner:error': 0.8,
    'own:repeat': 0.8,
    'partner:repeat': 0.8,
    'own:mishearing': 0.4,
    'partner:mishearing': 0.4,
  },
  [OTHER]: { always: -2.5 },
};

const PARTNER_INTENT: Table = {
  understood: {
    ...ROUTINE_QUESTIONS,
    always: 0.7,
    'partner:acknowledgement': 1,
    'lately:progress': 0.5,
    'partner:work': 0.4,
    'own:work': 0.3,
    'partner:direction': 0.3,
  },
  'probably-understood': {
    always: 0.1,
    early: 1.2,
    blind: 0.5,
    'lately:questions': 1,
    'lately:trouble': 1.1,
    'partner:hedge': 1.2,
    'own:hedge': 0.8,
    'partner:check': 1,
    'own:check': 0.7,
    'own:question': 0.5,
    'partner:mishearing': 0.5,
  },
  waiting: {
    always: -0.9,
    early: 1.2,
    opening: 1,
    'part:guide': 0.3,
    'partner:question': 2.1,
    'partner:readiness': 1.8,
    'partner:confusion': 0.9,
    'partner:check': -0.7,
    'own:confusion': 0.4,
  },
  misunderstood: {
    always: -1.9,
    'lately:trouble': 3,
    'partner:confusion': 2.1,
    'partner:repair': 1.7,
    'own:repair': 1.5,
    'own:confusion': 1.2,
    'partner:undoing': 1,
    'own:undoing': 0.6,
    'own:repeat': 1.3,
    'partner:repeat': 1.1,
    'own:error': 1.2,
    'partner:error': 0.8,
    'own:mishearing': 0.7,
  },
  'no-signal': {
    always: -1.5,
    opening: 3.6,
    'run:own': 1.3,
    'last:own:message': 0.5,
    'lately:progress': -0.8,
  },
  [OTHER]: { always: -2.5 },
};

const SELF_REASONING: Table = {
  executing: {
    ...ROUTINE_QUESTIONS,
    always: 0.5,
    'lately:progress': 0.5,
    'own:work': 0.7,
    'partner:direction': 0.6,
    'own:direction': 0.3,
    'partner:acknowledgement': 0.6,
    'partner:readiness': 0.5,
    'partner:work': 0.2,
  },
  exploring: {
    always: -1.4,
    opening: 1.6,
    early: 1.3,
    'part:follower': 0.6,
    'part:guide': -0.5,
    'run:own': 0.6,
    'own:hedge': 0.6,
  },
  confirming: {
    always: 0.1,
    'partner:check': 1.8,
    'own:check': 0.9,
    'partner:question': 0.6,
    'own:question': 0.5,
    'lately:questions': 1.1,
    'partner:hedge': 0.7,
    'partner:mishearing': 0.7,
    'last:own:call': 0.6,
    early: 0.5,
  },
  grounding: {
    always: -0.5,
    opening: 1.2,
    early: 1.7,
    'part:guide': 0.4,
    blind: 0.3,
    'partner:question': 0.9,
    'lately:questions': 0.7,
    'partner:comparison': 0.9,
    'own:comparison': 0.7,
    'partner:confusion': 1.2,
    'own:confusion': 0.8,
  },
  repairing: {
    always: -1.3,
    'lately:trouble': 2.1,
    'own:undoing': 2.2,
    'partner:undoing': 0.9,
    'partner:repair': 2.1,
    'own:repair': 1.5,
    'partner:confusion': 1.1,
    'own:error': 2.8,
    'partner:repeat': 0.8,
    'own:repeat': 0.6,
  },
  waiting: {
    always: -1.4,
    'part:follower': 0.5,
    'part:customer': 0.4,
    'part:guide': -0.6,
    opening: 1.9,
    'own:readiness': 1.8,
    'own:question': 0.8,
    'last:own:message': 0.6,
    'partner:direction': -0.7,
  },
  [OTHER]: { always: -2.5 },
};

const NEXT_ACTION: Table = {
  message: {
    always: 0.3,
    opening: 1.5,
    'habit:message': 1.2,
    'partner:question': 1.6,
    'partner:comparison': 0.6,
    'last:own:call': 0.7,
    'own:error': 0.8,
    'part:customer': 1.5,
  },
  call: {
    always: 0.2,
    'habit:call': 1.2,
    'partner:acknowledgement': 1.3,
    'own:check': 0.9,
    'own:question': 0.9,
  },
  draw: {
    'habit:draw': 1.4,
    'partner:direction': 1.5,
    'last:own:draw': 0.7,
    'last:own:undo': 0.6,
    'last:own:erase': 0.6,
    'last:own:reset': 1.5,
  },
  erase: {
    always: -1.3,
    opening: -2,
    'habit:erase': 2.5,
    'partner:repair': 3.2,
    'last:own:erase': 2.3,
  },
  undo: { always: -1.7, opening: -2, 'habit:undo': 4, 'partner:repair': 2.8, 'last:own:undo': 2.5 },
  reset: { always: -3.5, 'habit:reset': 2, 'partner:repair': 1.5, 'lately:trouble': 1 },
};

/** People keep a label for long stretches, so only strong signs outweigh the last true one. */
function persisting(field: Field, table: Table): Table {
  return Object.fromEntries(
    [...idsOf(field), OTHER].map((id) => [
      id,
      { ...table[id], [`was:${field}:${id}`]: 5.5, [`often:${field}:${id}`]: 1.5 },
    ]),
  );
}

const TABLES = {
  team_goal: TEAM_GOAL,
  partner_intent: PARTNER_INTENT,
  self_reasoning: SELF_REASONING,
};

export const DEFAULT_WEIGHTS: Weights = {
  ...Object.fromEntries(FIELDS.map((field) => [field, persisting(field, TABLES[field])])),
  next_action: NEXT_ACTION,
};
