import type { Rule } from '../rule';
import { skipConfirmation } from './skip-confirmation';
import { skipVerification } from './skip-verification';

export const RULES: readonly Rule[] = [skipConfirmation, skipVerification];
