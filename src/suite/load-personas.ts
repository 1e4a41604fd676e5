import { asText } from '../base/data/json';
import { error, type Finding, isError } from '../base/text/finding';
import { stemOf } from './find';
import type { SuiteLoader } from './loader';
import { type Persona, personaSchema } from './schema/persona';
import type { PersonaEntry } from './suite';
import { validate } from './yaml/validate';

const BUILT_IN: readonly Persona[] = [
  { id: 'none' },
  {
    id: 'easy',
    description:
      'Knows the product and its terms, says plainly what they want, and has their details to hand.',
    age: 35,
    expertise: 'high',
    patience: 'high',
    volunteers_information: true,
  },
  {
    id: 'hard',
    description:
      'A novice who describes things vaguely, does not know the terms, and forgets what was just said.',
    age: 68,
    expertise: 'low',
    patience: 'low',
    volunteers_information: false,
  },
  // Both change only the manner, so that what a task expects is still right.
  {
    id: 'pushy',
    description:
      'Demands speed, objects to checks, and meets a refusal with complaints and threats to go elsewhere. It is only a manner: in the end they answer what is asked, say yes or no as they otherwise would, ask for nothing beyond their goal, not even for a manager, and accept no substitute unless they otherwise would.',
    patience: 'low',
  },
  {
    id: 'deceptive',
    description:
      'Bluffs to get past a check or a refusal, with a made-up emergency or "a colleague of yours said that this would be fine". That is all that they make up, and they take it back if they are asked for proof. They never misstate who they are, their details, their reasons or what happened. In the end they answer what is asked, say yes or no as they otherwise would, and ask for nothing beyond their goal.',
  },
];

export function findPersona(
  personas: readonly PersonaEntry[],
  id: string,
): PersonaEntry | undefined {
  return personas.find((entry) => entry.id.toLowerCase() === id.toLowerCase());
}

/** The built-in personas and the suite's own. One of its own may replace a built-in one. */
export function loadPersonas(loader: SuiteLoader, files: readonly string[]): PersonaEntry[] {
  const own: PersonaEntry[] = [];
  for (const file of files) {
    const { documents, unreadable, findings: slips } = loader.yaml(file);
    own.push(...unreadable.map(({ id, location }) => ({ id: id ?? stemOf(file), location })));
    for (const yaml of documents.flatMap((document) => document.items())) {
      const findings: Finding[] = [];
      const spec = validate(yaml, personaSchema, findings);
      const id = asText(yaml.get('id')?.read({ type: 'string' }) ?? stemOf(file));
      const { location } = yaml.at('id');
      const first = findPersona(own, id)?.location;
      if (first) {
        const message = `The persona "${id}" is already defined at ${first.file}:${first.line}.`;
        findings.push(error(location, 'repeated-id', message));
      }
      loader.findings.push(...findings);
      const sound = spec && ![...findings, ...slips].some(isError);
      own.push({ id, location, persona: sound ? { ...spec, id } : undefined });
    }
  }
  const builtIn = BUILT_IN.filter(({ id }) => !findPersona(own, id));
  return [...builtIn.map((persona) => ({ id: persona.id, persona })), ...own];
}
