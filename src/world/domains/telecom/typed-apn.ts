import * as z from 'zod';
import { apnSchema } from './phone-types';

/** The APN that a customer types in. Here alone, text may stand for a number or a boolean. */
export const typedApn = z.object({
  apn_settings: apnSchema.extend({
    reset_at_reboot: z.preprocess(asFlag, apnSchema.shape.reset_at_reboot),
    mms_port: z.preprocess(asInteger, apnSchema.shape.mms_port),
  }),
});

function asInteger(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[+-]?\d+(\.0+)?\s*$/.test(value) ? Number(value) : value;
}

function asFlag(value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (/^(true|t|yes|y|on|1)$/i.test(String(value))) return true;
  return /^(false|f|no|n|off|0)$/i.test(String(value)) ? false : value;
}
