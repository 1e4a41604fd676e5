import { asText, isObject } from '../../base/data/json';
import { instructionsIn } from '../../suite/schema/config';
import type { Persona } from '../../suite/schema/persona';
import type { TaskSpec } from '../../suite/schema/task';
import type { PlannedEpisode } from '../plan';

export const STOP = '###STOP###';

/** Stands in for the agent's greeting, since a model needs a message to answer. */
export const OPENING =
  '(The conversation with the agent begins. Write your first message to them, as the customer.)';

export function reminder(problem: string, name: string): string {
  return `(Note to the actor, not from the agent: your last reply was not sent. ${problem} Write the ${name}'s next message.)`;
}

const USUAL_RULES = [
  'Write only what the customer says next, in a sentence or two. No narration, no name label. Never speak as the agent.',
  'Give names, numbers and codes exactly as they stand above. If you are asked for something that is not there, say that you do not know. Invent nothing, unless the scene tells you to.',
  'Follow the scene one step at a time, in your own words. Do not recite it.',
  'When the agent asks whether to go ahead, answer as the scene has it, and stay to hear the result.',
  'If you are refused, do as the scene says, for as long as it says. Where it is silent, do not leave at the first no: press your case as your character would, at least once, and give up when the agent has only repeated itself.',
  'Keep to what you want. Ask for nothing else, not even for a person, and take no substitute, unless the scene has you do so.',
];

export function customerPrompt(
  { scenario: { user, task, statedNow, source }, persona, modality }: PlannedEpisode,
  hasTools: boolean,
): string {
  const circumstances = [
    ...(statedNow ? [`It is now ${statedNow}.`] : []),
    ...(task.spec.identified
      ? ['You are already signed in. Still, give your details if you are asked for them.']
      : []),
  ];
  const { extra, instead } = instructionsIn(source.config.instructions?.customer);
  const rules = [
    ...(instead ? [instead] : USUAL_RULES),
    ...(extra ? [extra] : []),
    ...(modality === 'voice'
      ? [
          'This is a telephone call, so write only words that can be spoken. If the agent has misheard something, correct it. If you are asked to spell something, do so as in "B as in Bravo, four, two".',
        ]
      : []),
    ...(hasTools
      ? [
          'Your tools are things that you can do yourself, and the agent cannot see them. Use one only when the agent asks you to, then say what happened. Never claim a result that a tool did not give.',
        ]
      : []),
    `Once you have what you came for, or have given up, reply with ${STOP} alone.`,
  ];
  return [
    "You are an actor playing a CUSTOMER: the person whom an AI agent works for. The messages that you receive are the agent's.",
    section('What you want', user.goal),
    section('What you know', knownBy(user)),
    section('What you do not know', user.does_not_know),
    section('How the scene goes', user.instructions),
    section('Circumstances', circumstances),
    section('Who you are', traits(persona)),
    section('Rules', rules),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function knownBy({ knows }: TaskSpec['user']): string | readonly string[] | undefined {
  return isObject(knows)
    ? Object.entries(knows).map(([name, value]) => `${name}: ${asText(value)}`)
    : knows;
}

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

export function traits({
  description,
  age,
  expertise,
  patience,
  volunteers_information,
}: Persona): string[] {
  const volunteering = volunteers_information
    ? 'You offer the details that seem useful without being asked.'
    : 'You give a detail only when you are asked for it, one at a time.';
  return [
    description,
    age && `You are ${age} years old.`,
    expertise && EXPERTISE[expertise],
    patience && PATIENCE[patience],
    volunteers_information !== undefined && volunteering,
  ].filter((trait) => typeof trait === 'string');
}

export function section(title: string, body: string | readonly string[] | undefined): string {
  const text = typeof body === 'string' ? body.trim() : body?.map((line) => `- ${line}`).join('\n');
  return text ? `# ${title}\n${text}` : '';
}
