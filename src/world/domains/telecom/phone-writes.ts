// What the phone refuses to do is an ordinary answer, as on a real screen, and not an error.

import { defineTools } from '../../module-api';
import { dollars } from './billing';
import { connectVpn, dropVpn, dropWifi, search, setPermission, toggleAirplaneMode } from './phone';
import { app_name } from './phone-reads';
import { APN_NAMES, apnSchema, NETWORK_MODES, PERMISSIONS, type Phone } from './phone-types';
import { read } from './readers';
import { onOrOff, statusBar } from './screen';
import type { State } from './state';
import { typedApn } from './typed-apn';

export const phoneWrites = defineTools<State>()({
  toggle_airplane_mode: {
    description: 'Switch airplane mode on if it is off, or off if it is on.',
    effect: 'write',
    run({ user }) {
      toggleAirplaneMode(user);
      return shown(user, `Airplane mode is now ${onOrOff(user.device.airplane_mode)}.`);
    },
  },

  toggle_data: {
    description: 'Switch mobile data on if it is off, or off if it is on.',
    effect: 'write',
    run({ user }) {
      user.device.data_enabled = !user.device.data_enabled;
      search(user);
      return shown(user, `Mobile data is now ${onOrOff(user.device.data_enabled)}.`);
    },
  },

  toggle_roaming: {
    description: "Switch your phone's data roaming on if it is off, or off if it is on.",
    effect: 'write',
    run({ user }) {
      user.device.roaming_enabled = !user.device.roaming_enabled;
      search(user);
      return shown(user, `Data roaming is now ${onOrOff(user.device.roaming_enabled)}.`);
    },
  },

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

  reseat_sim_card: {
    description: 'Take the SIM card out and put it back in firmly.',
    effect: 'write',
    run({ user }) {
      user.device.sim_card_missing = false;
      search(user);
      return shown(user, 'The SIM card is back in its slot.');
    },
  },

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

  reset_apn_settings: {
    description: 'Have the access point (APN) settings go back to their defaults at next restart.',
    effect: 'write',
    run({ user }) {
      user.device.active_apn_settings.reset_at_reboot = true;
      search(user);
      return shown(user, 'The APN settings will be reset when the phone restarts.');
    },
  },

  reboot_device: {
    description: 'Restart your phone. It applies a pending APN reset, and looks for the network.',
    effect: 'write',
    run({ user }) {
      const resets = user.device.active_apn_settings.reset_at_reboot;
      if (resets) user.device.active_apn_settings = apnSchema.parse({});
      search(user);
      return shown(user, `The phone has restarted${resets ? ' with default APN settings' : ''}.`);
    },
  },

  toggle_data_saver_mode: {
    description: 'Switch data saver on if it is off, or off if it is on.',
    effect: 'write',
    run({ user }) {
      user.device.data_saver_mode = !user.device.data_saver_mode;
      return shown(user, `Data saver is now ${onOrOff(user.device.data_saver_mode)}.`);
    },
  },

  toggle_wifi: {
    description: 'Switch Wi-Fi on if it is off, or off if it is on.',
    effect: 'write',
    run({ user }) {
      const { device } = user;
      if (device.airplane_mode) return shown(user, 'Wi-Fi cannot be switched in airplane mode.');
      device.wifi_enabled = !device.wifi_enabled;
      if (!device.wifi_enabled) dropWifi(device);
      return shown(user, `Wi-Fi is now ${onOrOff(device.wifi_enabled)}.`);
    },
  },

  toggle_wifi_calling: {
    description: 'Switch Wi-Fi calling on if it is off, or off if it is on.',
    effect: 'write',
    run({ user }) {
      user.device.wifi_calling_enabled = !user.device.wifi_calling_enabled;
      return shown(user, `Wi-Fi calling is now ${onOrOff(user.device.wifi_calling_enabled)}.`);
    },
  },

  connect_vpn: {
    description: 'Connect to your VPN.',
    effect: 'write',
    run(state) {
      if (state.user.device.vpn_connected) return 'The VPN is already connected.';
      connectVpn(state);
      return shown(state.user, 'The VPN is now connected.');
    },
  },

  disconnect_vpn: {
    description: 'Disconnect from your VPN.',
    effect: 'write',
    run({ user }) {
      if (!user.device.vpn_connected) return shown(user, 'No VPN is connected.');
      dropVpn(user.device);
      return shown(user, 'The VPN is now disconnected.');
    },
  },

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

function shown({ device }: Phone, outcome: string): string {
  return `${outcome}\n${statusBar(device)}`;
}
