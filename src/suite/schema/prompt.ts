import * as z from 'zod';
import { text, texts } from './common';

export const promptSchema = z.union([text, texts.min(1)]);
