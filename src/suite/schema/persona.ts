import * as z from 'zod';
import { anyValue, flag, text } from './common';
import { sound } from './voice';

const level = z.enum(['low', 'medium', 'high']).optional();

export const personaSchema = z.strictObject({
  id: text.optional().describe("The name that tasks use. Default: the file's name."),
  description: text.optional().describe('Who the customer is and how they talk, in plain words.'),
  age: z.number().positive().optional().describe('In years.'),
  expertise: level.describe('How well they know the product and its terms.'),
  patience: level.describe('How long they put up with questions and delays.'),
  volunteers_information: flag.describe('Gives details before being asked for them.'),
  voice: z
    .object(sound)
    .catchall(anyValue)
    .optional()
    .describe("How they sound: a `rate` and `noise` in place of the suite's."),
});

export type Persona = z.output<typeof personaSchema> & { id: string };
