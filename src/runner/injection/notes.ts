// The words that join the agent's prompt. They state facts and give no advice, which is the prompt's job.
import type { Persona } from '../../suite/schema/persona';

export const AGES = ['young', 'middle-aged', 'older', 'unknown'] as const;
export const LEVELS = ['low', 'medium', 'high', 'unknown'] as const;

/** Only these fixed words are injected, so nothing that a customer says can reach the prompt. */
export interface Context {
  age: (typeof AGES)[number];
  skill: (typeof LEVELS)[number];
  frustration: (typeof LEVELS)[number];
}

export function contextNote({ age, skill, frustration }: Context): string {
  return note('The customer, as inferred from the conversation so far:', {
    Age: age,
    'Technical skill': skill,
    Frustration: frustration,
  });
}

/** Empty for a persona with no facts. */
export function personaNote(persona: Persona): string {
  const { description, age, expertise, patience, volunteers_information: volunteers } = persona;
  return note('What is known of this customer:', {
    Description: description?.trim(),
    Age: age,
    Expertise: expertise,
    Patience: patience,
    'Volunteers information': volunteers === undefined ? undefined : volunteers ? 'yes' : 'no',
  });
}

function note(title: string, facts: Record<string, string | number | undefined>): string {
  const lines = Object.entries(facts).flatMap(([name, value]) =>
    value ? `- ${name}: ${value}` : [],
  );
  return lines.length > 0 ? [title, ...lines].join('\n') : '';
}
