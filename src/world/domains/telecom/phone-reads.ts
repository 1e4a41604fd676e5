import { defineTools } from '../../module-api';
import { dollars } from './carrier';
import { type Device, findApp, mmsWorks, noSuchApp, PERMISSIONS, simState, speedOf } from './phone';
import type { State } from './state';

export const app_name = {
  type: 'string',
  description: 'Exactly as the list of installed apps spells it, such as "messaging".',
} as const;

const SIM_STATES = {
  active: 'active',
  missing: 'not detected',
  locked_pin: 'locked with a PIN',
  locked_puk: 'locked with a PUK code',
};

const GOOD_FOR = {
  'Very Poor': 'Even plain pages will hardly load.',
  Poor: 'Messages will go through, but pages will be slow.',
  Fair: 'That will do for browsing, and for video at low quality.',
  Good: 'That will do for most things, HD video included.',
  Excellent: 'That is fast enough for anything.',
};

export const phoneReads = defineTools<State>()({
  check_status_bar: {
    description: 'Look at the icons at the top of your screen: signal, data, Wi-Fi and battery.',
    run: ({ user }) => statusBar(user.device),
  },

  check_network_status: {
    description:
      'Open the network settings, which show airplane mode, the SIM, the connection, mobile data, data roaming and Wi-Fi.',
    run: ({ user: { device } }) =>
      [
        `Airplane mode: ${onOrOff(device.airplane_mode)}`,
        `SIM card: ${SIM_STATES[simState(device)]}`,
        `Mobile network: ${device.network_connection_status.replace('_', ' ')}`,
        `Signal: ${device.network_signal_strength}`,
        `Network type: ${device.network_technology_connected}`,
        `Mobile data: ${onOrOff(device.data_enabled)}`,
        `Data roaming: ${onOrOff(device.roaming_enabled)}`,
        `Wi-Fi: ${onOrOff(device.wifi_enabled)}`,
        `Wi-Fi network: ${device.wifi_connected ? `connected${wifiName(device)}` : 'not connected'}`,
      ].join('\n'),
  },

  check_network_mode_preference: {
    description: 'See which kinds of mobile network (2G to 5G) your phone is set to use.',
    run: ({ user }) => `The preferred network mode is ${user.device.network_mode_preference}.`,
  },

  run_speed_test: {
    description: 'Measure the speed of your mobile data, and see how it is rated.',
    run({ user }) {
      const { megabits, label } = speedOf(user);
      return label === 'No Connection'
        ? 'The speed test could not run: no connection.'
        : `Speed: ${megabits} Mbps, rated ${label}. ${GOOD_FOR[label]}`;
    },
  },

  check_sim_status: {
    description: 'See whether your SIM card is active, locked or not detected.',
    run: ({ user }) => `The SIM card is ${SIM_STATES[simState(user.device)]}.`,
  },

  check_data_restriction_status: {
    description: 'See whether data saver, which restricts mobile data, is on.',
    run: ({ user }) => `Data saver is ${onOrOff(user.device.data_saver_mode)}.`,
  },

  check_apn_settings: {
    description: 'See the access point (APN) name, and the MMSC URL used for picture messages.',
    run({ user }) {
      const { apn_name, mmsc_url } = user.device.active_apn_settings;
      return `APN name: ${apn_name}\nMMSC URL: ${mmsc_url || 'not set'}`;
    },
  },

  check_wifi_status: {
    description: 'See whether Wi-Fi is on, and which network it is connected to.',
    run({ user: { device } }) {
      if (!device.wifi_enabled) return 'Wi-Fi is off.';
      if (!device.wifi_connected) return 'Wi-Fi is on, but not connected.';
      return `Wi-Fi is connected${wifiName(device)}. Signal: ${device.wifi_signal_strength}.`;
    },
  },

  check_wifi_calling_status: {
    description: 'See whether Wi-Fi calling is on.',
    run: ({ user }) => `Wi-Fi calling is ${onOrOff(user.device.wifi_calling_enabled)}.`,
  },

  check_vpn_status: {
    description: 'See whether a VPN is connected, and how well its server performs.',
    run({ user: { device } }) {
      if (!device.vpn_connected)
        return `No VPN is connected. The VPN setting is ${onOrOff(device.vpn_enabled_setting)}.`;
      const details = Object.entries(device.vpn_details ?? {}).map(
        ([name, value]) => `${name.replace('_', ' ')}: ${value ?? 'unknown'}`,
      );
      return ['A VPN is connected.', ...details].join('\n');
    },
  },

  check_installed_apps: {
    description: 'List the apps on your phone.',
    run: ({ user }) =>
      `Installed apps: ${Object.keys(user.device.app_statuses).join(', ') || 'none'}.`,
  },

  check_app_status: {
    description: "Open an app's information page, which shows what it is allowed to use.",
    parameters: { app_name },
    run: ({ user }, args) => grantedTo(user.device, args.app_name),
  },

  check_app_permissions: {
    description: 'See which permissions an app has been granted.',
    parameters: { app_name },
    run: ({ user }, args) => grantedTo(user.device, args.app_name),
  },

  can_send_mms: {
    description: 'Try to send a picture message (MMS) from the messaging app.',
    run: ({ user }) => `Your phone ${mmsWorks(user) ? 'can' : 'cannot'} send picture messages.`,
  },

  check_payment_request: {
    description: 'See whether your carrier has sent you a bill to pay, and for how much.',
    run({ user }) {
      const request = user.surroundings.payment_request;
      return request
        ? `You are asked to pay ${dollars(request.amount_due)} for bill ${request.bill_id}.`
        : 'You have no payment request.';
    },
  },
});

function grantedTo(device: Device, name: string): string {
  const app = findApp(device, name);
  if (!app) return noSuchApp(name);
  const granted = PERMISSIONS.filter((permission) => app.permissions[permission]);
  return `Permissions of the ${name} app: ${granted.join(', ') || 'none'}.`;
}

export function onOrOff(enabled: boolean): string {
  return enabled ? 'on' : 'off';
}

function wifiName({ wifi_ssid }: Device): string {
  return wifi_ssid ? ` to "${wifi_ssid}"` : '';
}

export function statusBar(device: Device): string {
  const icons = [
    ...(device.airplane_mode ? ['airplane mode'] : networkIcons(device)),
    device.wifi_enabled && device.wifi_connected && `Wi-Fi connected${wifiName(device)}`,
    device.vpn_connected && 'VPN connected',
    `battery ${device.battery_level}%`,
  ];
  return `Status bar: ${icons.filter(Boolean).join(' | ')}`;
}

function networkIcons(device: Device): (string | false)[] {
  const { network_signal_strength: signal, network_technology_connected: technology } = device;
  const hasData = device.data_enabled && technology !== 'none';
  return [
    signal === 'none' ? 'no signal' : `${signal} signal`,
    technology !== 'none' && technology,
    hasData ? 'data enabled' : 'data disabled',
    hasData && device.data_saver_mode && 'data saver',
  ];
}
