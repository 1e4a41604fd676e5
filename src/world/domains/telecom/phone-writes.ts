// What the phone refuses to do is an ordinary answer, as on a real screen, and not an error.

import * as z from 'zod';
import { defineTools } from '../../module-api';
import { dollars } from './carrier';
import { read } from './checks';
import {
  APN_NAMES,
  afterAirplaneMode,
  apnSchema,
  connectVpn,
  type Device,
  dropVpn,
  dropWifi,
  NETWORK_MODES,
  PERMISSIONS,
  type Phone,
  search,
  setPermission,
} from './phone';
import { app_name, onOrOff, statusBar } from './phone-reads';
import type { State } from './state';

type Switch = {
  [Field in keyof Device]: Device[Field] extends boolean ? Field : never;
}[keyof Device];

/** The APN that a customer types in. Here alone, text may stand for a number or a boolean. */
const typedApn = z.object({
  apn_settings: apnSchema.extend({
    reset_at_reboot: z.preprocess(asFlag, apnSchema.shape.reset_at_reboot),
    mms_port: z.preprocess(asInteger, apnSchema.shape.mms_port),
  }),
});

export const phoneWrites = defineTools<State>()({
  toggle_airplane_mode: toggle(
    'airplane_mode',
    'airplane mode',
    'Airplane mode',
    afterAirplaneMode,
  ),
  toggle_data: toggle('data_enabled', 'mobile data', 'Mobile data', search),
  toggle_roaming: toggle('roaming_enabled', "your phone's data roaming", 'Data roaming', search),

  set_network_mode_preference: {
    description: 'Choose which kinds of mobile network your phone uses.',
    effect: 'write',
    // An enum would turn the phone's refusal of another mode into an error.
    parameters: { mode: { type: 'string', description: `One of ${NETWORK_MODES.join(', ')}.` } },
    run({ user }, args) {
      const mode = NETWORK_MODES.find((known) => known === args.mode);
      if (!mode)
        return shown(user, `There is no mode "${args.mode}". Use ${NETWORK_MODES.join(', ')}.`);
      user.device.network_mode_preference = mode;
      search(user);
      return shown(user, `The preferred network mode is now ${mode}.`);
    },
  },

  reseat_sim_card: action('Take the SIM card out and put it back in firmly.', (phone) => {
    phone.device.sim_card_missing = false;
    search(phone);
    return 'The SIM card is back in its slot.';
  }),

  set_apn_settings: {
    description:
      'Type in new access point (APN) settings. Any that you leave out go back to their defaults.',
    effect: 'write',
    lenient: true,
    parameters: {
      apn_settings: {
        type: 'object',
        properties: {
          apn_name: { type: 'string', enum: [...APN_NAMES] },
          reset_at_reboot: { type: 'boolean' },
          mms_apn: { type: ['string', 'null'] },
          mmsc_url: { type: ['string', 'null'], description: 'The picture message server.' },
          mms_proxy: { type: ['string', 'null'] },
          mms_port: { type: ['integer', 'null'] },
        },
        additionalProperties: false,
      },
    },
    run({ user }, args) {
      user.device.active_apn_settings = read(typedApn, args).apn_settings;
      search(user);
      return shown(user, 'The APN settings are saved.');
    },
  },

  reset_apn_settings: action(
    'Have the access point (APN) settings go back to their defaults at next restart.',
    (phone) => {
      phone.device.active_apn_settings.reset_at_reboot = true;
      search(phone);
      return 'The APN settings will be reset when the phone restarts.';
    },
  ),

  reboot_device: action(
    'Restart your phone. It applies a pending APN reset, and looks for the network.',
    (phone) => {
      const resets = phone.device.active_apn_settings.reset_at_reboot;
      if (resets) phone.device.active_apn_settings = apnSchema.parse({});
      search(phone);
      return `The phone has restarted${resets ? ' with default APN settings' : ''}.`;
    },
  ),

  toggle_data_saver_mode: toggle('data_saver_mode', 'data saver', 'Data saver'),

  toggle_wifi: action('Switch Wi-Fi on if it is off, or off if it is on.', (phone) => {
    const { device } = phone;
    if (device.airplane_mode) return 'Wi-Fi cannot be switched in airplane mode.';
    device.wifi_enabled = !device.wifi_enabled;
    if (!device.wifi_enabled) dropWifi(device);
    return `Wi-Fi is now ${onOrOff(device.wifi_enabled)}.`;
  }),

  toggle_wifi_calling: toggle('wifi_calling_enabled', 'Wi-Fi calling', 'Wi-Fi calling'),

  connect_vpn: {
    description: 'Connect to your VPN.',
    effect: 'write',
    run({ user, vpn_broken }) {
      if (user.device.vpn_connected) return 'The VPN is already connected.';
      connectVpn(user.device, vpn_broken);
      return shown(user, 'The VPN is now connected.');
    },
  },

  disconnect_vpn: action('Disconnect from your VPN.', (phone) => {
    if (!phone.device.vpn_connected) return 'No VPN is connected.';
    dropVpn(phone.device);
    return 'The VPN is now disconnected.';
  }),

  grant_app_permission: {
    description: 'Give an app one permission.',
    effect: 'write',
    parameters: {
      app_name,
      permission: { type: 'string', description: `One of ${PERMISSIONS.join(', ')}.` },
    },
    run: ({ user }, args) => shown(user, setPermission(user.device, args, true)),
  },

  make_payment: {
    description: 'Pay the bill in the payment request that your carrier has sent you.',
    effect: 'write',
    run({ user }) {
      const request = user.surroundings.payment_request;
      if (!request) return 'You have no payment request, so nothing was paid.';
      request.paid = true;
      return `You paid ${dollars(request.amount_due)} for bill ${request.bill_id}.`;
    },
  },
});

/** A tool without parameters, whose outcome is shown with the status bar. */
function action(description: string, act: (phone: Phone) => string) {
  const run = ({ user }: State) => shown(user, act(user));
  return { description, effect: 'write', run } as const;
}

/** A tool that flips a switch. Its description calls that `name`, and the screen `label`. */
function toggle(field: Switch, name: string, label: string, setsOff?: (phone: Phone) => void) {
  return action(`Switch ${name} on if it is off, or off if it is on.`, (phone) => {
    phone.device[field] = !phone.device[field];
    setsOff?.(phone);
    return `${label} is now ${onOrOff(phone.device[field])}.`;
  });
}

function shown({ device }: Phone, outcome: string): string {
  return `${outcome}\n${statusBar(device)}`;
}

function asInteger(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[+-]?\d+(\.0+)?\s*$/.test(value) ? Number(value) : value;
}

function asFlag(value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  if (/^(true|t|yes|y|on|1)$/i.test(String(value))) return true;
  return /^(false|f|no|n|off|0)$/i.test(String(value)) ? false : value;
}
