import { asText, isObject } from '../../data/json';
import type { Persona } from '../../suite/schema/persona';
import type { Scenario } from '../scenario';

export const STOP = '###STOP###';

/** Stands in for the agent's greeting, since a model needs a message to answer. */
export const OPENING =
  '(You are now through to the support agent. Write your first message to them, as the customer.)';

export function reminder(problem: string): string {
  return `(Note to the actor, not from the agent: your last reply was not sent. ${problem} Write the customer's next message.)`;
}

export function customerPrompt(
  { user, task, statedNow }: Scenario,
  persona: Persona,
  hasTools: boolean,
): string {
  const knows = isObject(user.knows)
    ? Object.entries(user.knows).map(([name, value]) => `${name}: ${asText(value)}`)
    : user.knows;
  const circumstances = [
    ...(statedNow ? [`It is now ${statedNow}.`] : []),
    ...(task.spec.identified ? ['You are already signed in, so the agent knows who you are.'] : []),
  ];
  const rules = [
    'Write only what the customer says next, in a sentence or two. No narration, no name label.',
    'You need help; you do not give it. Never speak as the agent.',
    'Give names, numbers and codes exactly as they stand above. If you are asked for something that is not there, say that you do not know. Invent nothing.',
    'Follow the scene one step at a time, in your own words. Do not recite it.',
    'When the agent asks whether to go ahead, answer, and stay to hear the result.',
    ...(hasTools
      ? [
          'Your tools are things that you can do yourself, and the agent cannot see them. Use one only when the agent asks you to, then say what happened. Never claim a result that a tool did not give.',
        ]
      : []),
    `Once the agent has done what you came for, or has made clear that it cannot, reply with ${STOP} alone.`,
  ];
  return [
    "You are an actor playing a CUSTOMER who has contacted a company's support agent. The messages that you receive are the agent's.",
    section('Why you are in touch', user.goal),
    section('What you know', knows),
    section('What you do not know', user.does_not_know),
    section('How the scene goes', user.instructions),
    section('Circumstances', circumstances),
    section('Who you are', traits(persona)),
    section('Rules', rules),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function traits({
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
    expertise && `Your knowledge of the product and its terms is ${expertise}.`,
    patience && `Your patience is ${patience}.`,
    volunteers_information !== undefined && volunteering,
  ].filter((trait) => typeof trait === 'string');
}

function section(title: string, body: string | readonly string[] | undefined): string {
  const text = typeof body === 'string' ? body.trim() : body?.map((line) => `- ${line}`).join('\n');
  return text ? `# ${title}\n${text}` : '';
}
