// The customer's phone and its surroundings. Each shape gives a type and its defaults.

import {
  exactly,
  flag,
  integer,
  mapOf,
  number,
  oneOf,
  optional,
  text,
  withDefault,
} from './readers';

export const NETWORK_MODES = ['4g_5g_preferred', '4g_only', '3g_only', '2g_only'] as const;
export const PERMISSIONS = ['sms', 'storage', 'phone', 'network'] as const;
export const APN_NAMES = ['internet', 'broken'] as const;

export const connectionStatus = oneOf(['connected', 'searching', 'no_service', 'emergency_only']);
const signal = oneOf(['none', 'poor', 'fair', 'good', 'excellent']);
const off = withDefault(flag, false);
const on = withDefault(flag, true);

export const readApn = exactly({
  apn_name: withDefault(oneOf(APN_NAMES), 'internet'),
  reset_at_reboot: off,
  mms_apn: withDefault(optional(text), 'mms'),
  mmsc_url: withDefault(optional(text), 'http://mms.carrier.com/mms/wapenc'),
  mms_proxy: optional(text),
  mms_port: optional(integer),
});

const app = exactly({
  app_name: text,
  permissions: withDefault(exactly({ sms: off, storage: off, phone: off, network: off }), {}),
});

const vpnDetails = exactly({
  server_address: optional(text),
  protocol: optional(text),
  server_performance: text,
});

const device = exactly({
  sim_card_status: withDefault(oneOf(['active', 'missing', 'locked_pin', 'locked_puk']), 'active'),
  sim_card_missing: off,
  airplane_mode: off,
  network_signal_strength: withDefault(signal, 'good'),
  network_technology_connected: withDefault(oneOf(['none', '2G', '3G', '4G', '5G']), '5G'),
  network_connection_status: withDefault(connectionStatus, 'connected'),
  battery_level: withDefault(number, 80),
  data_enabled: on,
  roaming_enabled: off,
  network_mode_preference: withDefault(oneOf(NETWORK_MODES), '4g_5g_preferred'),
  active_apn_settings: withDefault(readApn, {}),
  wifi_enabled: off,
  wifi_connected: off,
  wifi_ssid: optional(text),
  wifi_signal_strength: withDefault(signal, 'none'),
  wifi_calling_enabled: off,
  wifi_calling_mms_over_wifi: off,
  data_saver_mode: off,
  vpn_enabled_setting: off,
  vpn_connected: off,
  vpn_details: optional(vpnDetails),
  app_statuses: mapOf(app),
});

const coverage = exactly({
  '2G': withDefault(signal, 'poor'),
  '3G': withDefault(signal, 'fair'),
  '4G': withDefault(signal, 'good'),
  '5G': withDefault(signal, 'excellent'),
});

const surroundings = exactly({
  name: optional(text),
  phone_number: optional(text),
  is_abroad: off,
  roaming_allowed: off,
  signal_strength: withDefault(coverage, {}),
  mobile_data_usage_exceeded: off,
  line_active: on,
  payment_request: optional(exactly({ bill_id: text, amount_due: number, paid: off })),
});

export const readPhone = exactly({ device, surroundings: withDefault(surroundings, {}) });

export type Phone = ReturnType<typeof readPhone>;
export type Device = Phone['device'];
export type App = ReturnType<typeof app>;
export type Apn = ReturnType<typeof readApn>;
