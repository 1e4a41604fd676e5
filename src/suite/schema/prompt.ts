import * as z from 'zod';
import { text } from './common';
import { programSchema } from './program';

export const promptSchema = z.union([
  text,
  programSchema,
  z.array(z.union([text, programSchema])).min(1),
]);
