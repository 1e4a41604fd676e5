import type { Device } from './phone-types';

export function onOrOff(enabled: boolean): string {
  return enabled ? 'on' : 'off';
}

export function wifiName({ wifi_ssid }: Device): string {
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
