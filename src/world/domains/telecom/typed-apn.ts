import { type Apn, readApn } from './phone-types';
import { object } from './readers';

/** The APN that a customer types in. Here alone, text may stand for a number or a boolean. */
export function typedApn(settings: unknown): Apn {
  const given = object(settings, 'apn_settings');
  const { mms_port, reset_at_reboot } = given;
  return readApn(
    { ...given, mms_port: asInteger(mms_port), reset_at_reboot: asFlag(reset_at_reboot) },
    'apn_settings',
  );
}

function asInteger(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[+-]?\d+(\.0+)?\s*$/.test(value) ? Number(value) : value;
}

function asFlag(value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (/^(true|t|yes|y|on|1)$/i.test(String(value))) return true;
  return /^(false|f|no|n|off|0)$/i.test(String(value)) ? false : value;
}
