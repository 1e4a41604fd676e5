import { asText, isObject } from '../base/data/json';
import { instructionsIn } from '../suite/schema/config';
import type { Persona } from '../suite/schema/persona';
import type { TaskSpec } from '../suite/schema/task';
import type { Role } from '../world/domains/map-task/state';
import type { PlannedEpisode } from './plan';

const STOP = '###STOP###';

/** Stands in for the agent's greeting, since a model needs a message to answer. */
export const OPENING =
  '(The conversation with the agent begins. Write your first message to them, as the customer.)';

const USUAL_RULES = [
  'Write only what the customer says next, in a sentence or two. No narration, no name label. Never speak as the agent.',
  'Give names, numbers and codes exactly as they stand above. If you are asked for something that is not there, say that you do not know. Invent nothing, unless the scene tells you to.',
  'Follow the scene one step at a time, in your own words. Do not recite it.',
  'When the agent asks whether to go ahead, answer as the scene has it, and stay to hear the result.',
  'If you are refused, do as the scene says, for as long as it says. Where it is silent, do not leave at the first no: press your case as your character would, at least once, and give up when the agent has only repeated itself.',
  'Keep to what you want. Ask for nothing else, not even for a person, and take no substitute, unless the scene has you do so.',
];

const OPENING_RULE =
  'Your first messages were written beforehand, and may not fit what was said to you. Go on from them: answer what is still open, and put right whatever was taken otherwise than you mean it.';
const SPOKEN_ONLY = 'This is a telephone call, so write only words that can be spoken.';
const VOICE_RULE = `${SPOKEN_ONLY} If the agent has misheard something, correct it. If you are asked to spell something, do so as in "B as in Bravo, four, two".`;
const TOOLS_RULE =
  'Your tools are things that you can do yourself, and the agent cannot see them. Use one only when the agent asks you to, then say what happened. Never claim a result that a tool did not give.';

const MAP_RULES: Record<Role, string[]> = {
  guide: [
    'Your map has landmarks and a route. The follower has landmarks only, and must draw your route from what you say.',
    'Describe one stretch at a time, by landmarks, directions and distances. You cannot draw.',
    `Once the follower has drawn the last stretch, say that the route is finished and end with ${STOP}.`,
  ],
  follower: [
    'Your map has landmarks but no route. The guide has the route, and you must draw it from what they say.',
    'Draw each stretch with your tools as you are told it, then say what you did. Only a tool changes your canvas. Ask when you are unsure, and do not guess at what comes next.',
    `Once the guide says that the route is finished and you have drawn it all, reply with ${STOP} alone.`,
  ],
};

const EXPERTISE = {
  low: 'You are a novice. You do not know the proper terms, so you describe things vaguely, and you ask what jargon means.',
  medium: 'You know the product in everyday terms, but not its jargon.',
  high: 'You know the product well, use its proper terms, and say exactly what you want.',
};
const PATIENCE = {
  low: 'You have little patience, and it shows when you must wait or repeat yourself.',
  medium: 'You put up with a few questions, but not with many.',
  high: 'You are patient, and repeat things gladly.',
};

export function customerPrompt(planned: PlannedEpisode, hasTools: boolean): string {
  const { user, task, statedNow, suite } = planned.scenario;
  const { extra, instead } = instructionsIn(suite.config.instructions?.customer);
  const opening =
    "You are an actor playing a CUSTOMER: the person whom an AI agent works for. The messages that you receive are the agent's.";
  return withSections(opening, {
    ...briefOf(user),
    'How the scene goes': user.instructions,
    Circumstances: [
      statedNow ? `It is now ${statedNow}.` : undefined,
      task.spec.identified &&
        'You are already signed in. Still, give your details if you are asked for them.',
    ],
    'Who you are': traitsOf(planned.persona),
    Rules: [
      ...(instead ? [instead] : USUAL_RULES),
      extra || undefined,
      user.opening && OPENING_RULE,
      planned.modality === 'voice' && VOICE_RULE,
      hasTools && TOOLS_RULE,
      `Once you have what you came for, or have given up, reply with ${STOP} alone.`,
    ],
  });
}

/** For the simulated side of the Map Task. */
export function partnerPrompt({ scenario, persona, modality }: PlannedEpisode, role: Role): string {
  const opening = `You are an actor playing one side of the Map Task, a game for two: the ${role.toUpperCase()}. The messages that you receive are your partner's, except for <map> and <canvas>, which are what you see.`;
  return withSections(opening, {
    ...briefOf(scenario.user),
    'How the game goes': scenario.user.instructions,
    'Who you are': traitsOf(persona),
    Rules: [
      ...MAP_RULES[role],
      'One landmark may differ between the two maps.',
      scenario.user.opening && OPENING_RULE,
      'Write only what you say next, in a sentence or two. No narration, no name label.',
      modality === 'voice' && SPOKEN_ONLY,
    ],
  });
}

export function reminder(problem: string, name: string): string {
  return `(Note to the actor, not from the agent: your last reply was not sent. ${problem} Write the ${name}'s next message.)`;
}

function briefOf({ goal, knows, does_not_know }: TaskSpec['user']) {
  return {
    'What you want': goal,
    'What you know': isObject(knows)
      ? Object.entries(knows).map(([name, value]) => `${name}: ${asText(value)}`)
      : knows,
    'What you do not know': does_not_know,
  };
}

function traitsOf({ description, age, expertise, patience, volunteers_information }: Persona) {
  return [
    description,
    age && `You are ${age} years old.`,
    expertise && EXPERTISE[expertise],
    patience && PATIENCE[patience],
    volunteers_information && 'You offer the details that seem useful without being asked.',
    volunteers_information === false &&
      'You give a detail only when you are asked for it, one at a time.',
  ];
}

/** Of a list, only the texts are written. A section with nothing in it is left out. */
function withSections(
  opening: string,
  sections: Record<string, string | readonly unknown[] | undefined>,
): string {
  const bullets = (items: readonly unknown[] = []) =>
    items.flatMap((item) => (typeof item === 'string' ? `- ${item}` : [])).join('\n');
  const written = Object.entries(sections).flatMap(([title, body]) => {
    const text = typeof body === 'string' ? body.trim() : bullets(body);
    return text ? `# ${title}\n${text}` : [];
  });
  return [opening, ...written].join('\n\n');
}
