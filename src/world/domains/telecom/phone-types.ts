// The customer's phone and its surroundings. Each shape gives a type and its defaults.

import * as z from 'zod';
import { exactly, flag, number, optional, text } from './readers';

export const NETWORK_MODES = ['4g_5g_preferred', '4g_only', '3g_only', '2g_only'] as const;
export const PERMISSIONS = ['sms', 'storage', 'phone', 'network'] as const;
export const APN_NAMES = ['internet', 'broken'] as const;

export const connectionStatus = z.enum(['connected', 'searching', 'no_service', 'emergency_only']);
const signal = z.enum(['none', 'poor', 'fair', 'good', 'excellent']);
const integer = z.number('a whole number').refine(Number.isInteger);
const off = flag.default(false);
const on = flag.default(true);

export const apnSchema = exactly({
  apn_name: z.enum(APN_NAMES).default('internet'),
  reset_at_reboot: off,
  mms_apn: text.nullable().default('mms'),
  mmsc_url: text.nullable().default('http://mms.carrier.com/mms/wapenc'),
  mms_proxy: optional(text),
  mms_port: optional(integer),
});

const app = exactly({
  app_name: text,
  permissions: exactly({ sms: off, storage: off, phone: off, network: off }).prefault({}),
});

const vpnDetails = exactly({
  server_address: optional(text),
  protocol: optional(text),
  server_performance: text,
});

const device = exactly({
  sim_card_status: z.enum(['active', 'missing', 'locked_pin', 'locked_puk']).default('active'),
  sim_card_missing: off,
  airplane_mode: off,
  network_signal_strength: signal.default('good'),
  network_technology_connected: z.enum(['none', '2G', '3G', '4G', '5G']).default('5G'),
  network_connection_status: connectionStatus.default('connected'),
  battery_level: number.default(80),
  data_enabled: on,
  roaming_enabled: off,
  network_mode_preference: z.enum(NETWORK_MODES).default('4g_5g_preferred'),
  active_apn_settings: apnSchema.prefault({}),
  wifi_enabled: off,
  wifi_connected: off,
  wifi_ssid: optional(text),
  wifi_signal_strength: signal.default('none'),
  wifi_calling_enabled: off,
  wifi_calling_mms_over_wifi: off,
  data_saver_mode: off,
  vpn_enabled_setting: off,
  vpn_connected: off,
  vpn_details: optional(vpnDetails),
  app_statuses: z.record(text, app),
});

const coverage = exactly({
  '2G': signal.default('poor'),
  '3G': signal.default('fair'),
  '4G': signal.default('good'),
  '5G': signal.default('excellent'),
});

const surroundings = exactly({
  name: optional(text),
  phone_number: optional(text),
  is_abroad: off,
  roaming_allowed: off,
  signal_strength: coverage.prefault({}),
  mobile_data_usage_exceeded: off,
  line_active: on,
  payment_request: optional(exactly({ bill_id: text, amount_due: number, paid: off })),
});

export const phoneSchema = exactly({ device, surroundings: surroundings.prefault({}) });

export type Phone = z.infer<typeof phoneSchema>;
export type Device = Phone['device'];
export type App = z.infer<typeof app>;
export type Apn = z.infer<typeof apnSchema>;
