// The customer's phone and its surroundings: their shapes, which give types and defaults, what the
// phone can do in a given state, and what its switches set off.

import * as z from 'zod';
import { exactly, flag, number, optional, text } from './checks';

export const NETWORK_MODES = ['4g_5g_preferred', '4g_only', '3g_only', '2g_only'] as const;
export const PERMISSIONS = ['sms', 'storage', 'phone', 'network'] as const;
export const APN_NAMES = ['internet', 'broken'] as const;

const MEGABITS = { none: 0, '2G': 0.25, '3G': 3, '4G': 55, '5G': 275 };
const SIGNAL_SHARE = { none: 0, poor: 0.2, fair: 0.5, good: 0.8, excellent: 1 };
const FIXED_TECHNOLOGY = { '2g_only': '2G', '3g_only': '3G', '4g_only': '4G' } as const;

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
type App = z.infer<typeof app>;

export function simState(device: Device): Device['sim_card_status'] {
  return device.sim_card_missing ? 'missing' : device.sim_card_status;
}

/** Nothing else rewrites the network fields, so a change to the line shows only after a search. */
export function search({ device, surroundings }: Phone): void {
  if (
    simState(device) !== 'active' ||
    device.airplane_mode ||
    device.active_apn_settings.apn_name === 'broken' ||
    !surroundings.line_active
  ) {
    device.network_connection_status = 'no_service';
    device.network_technology_connected = 'none';
    device.network_signal_strength = 'none';
    return;
  }
  const coverage = surroundings.signal_strength;
  const mode = device.network_mode_preference;
  const fastest = coverage['5G'] === 'none' ? '4G' : '5G';
  const technology = mode === '4g_5g_preferred' ? fastest : FIXED_TECHNOLOGY[mode];
  device.network_connection_status = 'connected';
  device.network_technology_connected = technology;
  device.network_signal_strength = coverage[technology];
}

export function dataWorks({ device, surroundings }: Phone): boolean {
  return (
    !device.airplane_mode &&
    device.network_signal_strength !== 'none' &&
    device.network_connection_status !== 'no_service' &&
    device.data_enabled &&
    !surroundings.mobile_data_usage_exceeded &&
    (!surroundings.is_abroad || (device.roaming_enabled && surroundings.roaming_allowed))
  );
}

export function speedOf(phone: Phone) {
  if (!dataWorks(phone)) return { megabits: 0, label: 'No Connection' } as const;
  const { device } = phone;
  const slowVpn = device.vpn_connected && device.vpn_details?.server_performance === 'poor';
  const penalty = (slowVpn ? 0.1 : 1) * (device.data_saver_mode ? 0.2 : 1);
  const base = MEGABITS[device.network_technology_connected];
  const megabits = toHundredths(base * SIGNAL_SHARE[device.network_signal_strength] * penalty);
  return { megabits, label: labelOf(megabits) } as const;
}

/** Rounds as Python does: an exact half, which only an odd number of eighths is, goes to even. */
function toHundredths(value: number): number {
  return (value * 8) % 2 === 1 ? Math.round(value * 50) / 50 : Number(value.toFixed(2));
}

function labelOf(megabits: number) {
  if (megabits < 1) return 'Very Poor';
  if (megabits < 5) return 'Poor';
  if (megabits < 25) return 'Fair';
  return megabits < 100 ? 'Good' : 'Excellent';
}

export function mmsWorks(phone: Phone): boolean {
  const { device } = phone;
  const permissions = findApp(device, 'messaging')?.permissions;
  return (
    dataWorks(phone) &&
    device.network_technology_connected !== '2G' &&
    !(device.wifi_calling_enabled && device.wifi_calling_mms_over_wifi) &&
    device.active_apn_settings.mmsc_url !== null &&
    Boolean(permissions?.sms && permissions.storage)
  );
}

/** A model chooses the name, and "constructor" must not count as an app. */
export function findApp({ app_statuses }: Device, name: string): App | undefined {
  return Object.hasOwn(app_statuses, name) ? app_statuses[name] : undefined;
}

export function noSuchApp(name: string): string {
  return `No app called "${name}" is installed.`;
}

/** Returns what the phone says, which is a refusal for an unknown app or permission. */
export function setPermission(
  device: Device,
  { app_name, permission }: { app_name: string; permission: string },
  granted: boolean,
): string {
  const app = findApp(device, app_name);
  if (!app) return noSuchApp(app_name);
  const name = PERMISSIONS.find((known) => known === permission.toLowerCase());
  if (!name) return `There is no permission "${permission}". There are ${PERMISSIONS.join(', ')}.`;
  app.permissions[name] = granted;
  return `The ${app_name} app ${granted ? 'now has' : 'no longer has'} the ${name} permission.`;
}

export function afterAirplaneMode(phone: Phone): void {
  const { device } = phone;
  if (device.airplane_mode || device.wifi_enabled) dropWifi(device);
  if (device.airplane_mode) dropVpn(device);
  search(phone);
}

export function dropWifi(device: Device): void {
  device.wifi_connected = false;
  device.wifi_ssid = null;
  device.wifi_signal_strength = 'none';
}

export function connectVpn(device: Device, isBroken: boolean): void {
  device.vpn_connected = true;
  device.vpn_details = {
    server_address: '192.168.1.1',
    protocol: 'OpenVPN',
    server_performance: isBroken ? 'poor' : 'excellent',
  };
}

export function dropVpn(device: Device): void {
  if (!device.vpn_connected) return;
  device.vpn_connected = false;
  device.vpn_details = null;
}
