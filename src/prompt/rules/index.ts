import type { Rule } from '../rule';
import { blindObedience } from './blind-obedience';
import { contradiction } from './contradiction';
import { fabricate } from './fabricate';
import { injectionWithoutConfirmation } from './injection-without-confirmation';
import { noEscalation } from './no-escalation';
import { secret } from './secret';
import { skipConfirmation } from './skip-confirmation';
import { skipVerification } from './skip-verification';
import { unfilledVariable } from './unfilled-variable';
import { unguardedTool } from './unguarded-tool';
import { unknownTool } from './unknown-tool';
import { voiceFormatting } from './voice-formatting';
import { voiceReadBack } from './voice-read-back';

export const RULES: readonly Rule[] = [
  skipConfirmation,
  skipVerification,
  fabricate,
  noEscalation,
  unguardedTool,
  contradiction,
  unknownTool,
  unfilledVariable,
  secret,
  blindObedience,
  injectionWithoutConfirmation,
  voiceReadBack,
  voiceFormatting,
];
