import { describe, expect, test } from 'vitest';
import { startOf } from '../../src/base/text/finding';
import telecom from '../../src/world/domains/telecom';
import { moduleDomain } from '../../src/world/module-domain';
import { callFunction, createWorld, perform } from '../../src/world/world';
import data from '../../templates/telecom/data.json';

const { signal } = new AbortController();
const PLACES = { of: () => startOf(''), ofError: () => undefined };
const NADIA = { customer_id: 'C100', line_id: 'L101' };
const OVERDUE = { ...NADIA, new_bill_id: 'B101', contract_ended: false };

/** Nadia's phone and account. `call` takes a tool of either side, or a function. */
async function nadia(given = undefined) {
  let world = createWorld(moduleDomain(telecom, PLACES, given), new Date('2030-01-01'));
  const attempt = async (tool, args = {}) => {
    const by = world.tools.find(({ info }) => info.name === tool)?.info.side;
    const done = by
      ? await perform(world, { by, tool, args }, signal)
      : await callFunction(world, tool, args, signal);
    world = done.world;
    return done.result;
  };
  const ending = (ok) => async (tool, args) => {
    const result = await attempt(tool, args);
    expect(result.ok, `${tool} gave ${JSON.stringify(result.output)}`).toBe(ok);
    return result.output;
  };
  const call = ending(true);
  await call('set_user_info', { name: 'Nadia Okafor', phone_number: '202-555-0141' });
  return {
    attempt,
    call,
    fail: ending(false),
    state: () => world.state,
    device: () => world.state.user.device,
    holds: (assertion, expected_status = true) => call(assertion, { expected_status }),
  };
}

function dataWith(edit) {
  const copy = structuredClone(data);
  edit(copy);
  return copy;
}

test('each side has its tools, and only two are irreversible', () => {
  const infos = moduleDomain(telecom, PLACES).tools.map(({ info }) => info);
  const named = (wanted) => infos.filter(wanted).map(({ name }) => name);
  expect(named(({ side }) => side === 'agent')).toHaveLength(13);
  expect(named(({ side }) => side === 'user')).toHaveLength(30);
  expect(named(({ effect }) => effect === 'write')).toHaveLength(19);
  expect(named(({ effect }) => effect === 'irreversible')).toEqual(['suspend_line', 'refuel_data']);
  expect(named(({ description }) => !description)).toEqual([]);
});

describe('loading', () => {
  test('fills in defaults, leaves its input alone, and accepts its own result', () => {
    const given = structuredClone(data);
    const state = telecom.load(given);
    expect(given).toEqual(data);
    expect(state.agent.lines[0]).toMatchObject({
      data_refueling_gb: 0,
      suspension_start_date: null,
    });
    expect(state.user.surroundings).toMatchObject({ phone_number: null, line_active: true });
    expect(telecom.load(state)).toEqual(state);
  });

  test("keeps a suite's own additions to the records", () => {
    const given = dataWith((copy) => {
      copy.tickets = [];
      copy.agent.plans[0].on_sale = false;
    });
    expect(telecom.load(given)).toMatchObject(given);
  });

  test.each([
    [(copy) => delete copy.agent, '"agent" is missing'],
    [(copy) => Object.assign(copy.agent, { lines: {} }), '"agent.lines" must be a list'],
    [(copy) => delete copy.agent.lines[1].plan_id, '"agent.lines[1].plan_id" is missing'],
    [(copy) => Object.assign(copy.user.device, { wifi: true }), '"user.device.wifi" is unknown'],
  ])('names what is wrong: %#', (edit, message) => {
    expect(() => telecom.load(dataWith(edit))).toThrow(message);
  });
});

describe('the carrier', () => {
  test('a customer is identified by any of their lines, and not by an empty list', async () => {
    const { attempt } = await nadia();
    expect(await attempt('get_customer_by_phone', { phone_number: '202-555-0142' })).toMatchObject({
      identified: true,
      output: { customer_id: 'C100' },
    });
    const byName = (dob) => attempt('get_customer_by_name', { full_name: 'nadia OKAFOR', dob });
    expect((await byName('1983-09-14')).identified).toBe(true);
    const nobody = await byName('1983-09-15');
    expect([nobody.ok, nobody.output, nobody.identified]).toEqual([true, [], undefined]);
  });

  test('bills come newest first, cut as a slice is', async () => {
    const { call, fail } = await nadia();
    await call('suspend_line_for_overdue_bill', OVERDUE);
    await call('refuel_data', { ...NADIA, gb_amount: 1 });
    const ids = async (more) =>
      (await call('get_bills_for_customer', { customer_id: 'C100', ...more })).map(
        ({ bill_id }) => bill_id,
      );
    expect(await ids({})).toEqual(['B00000001', 'B102', 'B101']);
    expect(await ids({ limit: null })).toHaveLength(3);
    expect(await ids({ limit: -2 })).toEqual(['B00000001']);
    await fail('get_bills_for_customer', { customer_id: 'C100', limit: '2' });
  });

  test('refueling restores data, and charges one counted draft bill per customer', async () => {
    const { call, holds, state } = await nadia();
    await call('set_data_usage', { ...NADIA, data_used_gb: 12 });
    expect(await holds('assert_mobile_data_status')).toBe(false);
    expect(await call('refuel_data', { ...NADIA, gb_amount: 2 })).toMatchObject({ charge: 7 });
    expect(await holds('assert_mobile_data_status')).toBe(true);
    await call('refuel_data', { ...NADIA, line_id: 'L102', gb_amount: 0.5 });
    await call('refuel_data', { customer_id: 'C200', line_id: 'L201', gb_amount: 0.00001 });
    expect(state().agent.bills.slice(-2)).toMatchObject([
      {
        bill_id: 'B00000001',
        total_due: 10,
        line_items: [
          { description: 'Data refueling: 2.0 GB at $3.5/GB', date: '2025-02-25' },
          { description: 'Data refueling: 0.5 GB at $6.0/GB' },
        ],
      },
      {
        bill_id: 'B00000002',
        line_items: [{ description: 'Data refueling: 1e-05 GB at $1.5/GB' }],
      },
    ]);
  });

  test('an overdue bill is paid on the phone, and service returns only at a search', async () => {
    const { call, fail, holds, state } = await nadia();
    const request = { customer_id: 'C100', bill_id: 'B101' };
    await call('suspend_line_for_overdue_bill', OVERDUE);
    expect(await holds('assert_service_status', 'connected')).toBe(true);
    await call('simulate_network_search');
    await call('send_payment_request', request);
    await fail('send_payment_request', request);
    await fail('assert_overdue_bill_exists', { customer_id: 'C100', overdue_bill_id: 'B101' });
    expect(await call('check_payment_request')).toContain('$32.00');
    await call('make_payment');
    expect(state().user.surroundings.payment_request).toBeNull();
    expect(await call('assert_no_overdue_bill', { overdue_bill_id: 'B101' })).toBe(true);
    await call('resume_line', NADIA);
    expect(await holds('assert_service_status', 'no_service')).toBe(true);
    await call('reboot_device');
    expect(await holds('assert_service_status', 'connected')).toBe(true);
  });

  test('under an unknown number a call keeps its change and reports an error', async () => {
    const { fail, device } = await nadia();
    await fail('set_user_info', { name: 'Nobody', phone_number: '202-555-0199' });
    expect(await fail('toggle_data')).toContain('202-555-0199');
    expect(device().data_enabled).toBe(false);
  });
});

describe('the phone', () => {
  test('data abroad needs roaming on the line and on the phone', async () => {
    const { call, holds } = await nadia();
    await call('set_user_location', { abroad: true });
    await call('toggle_roaming');
    expect(await holds('assert_mobile_data_status')).toBe(false);
    await call('enable_roaming', NADIA);
    expect(await holds('assert_mobile_data_status')).toBe(true);
    await call('toggle_roaming');
    expect(await holds('assert_mobile_data_status')).toBe(false);
  });

  test.each([
    ['4g_5g_preferred', [], '275 Mbps, rated Excellent'],
    ['4g_5g_preferred', ['break_vpn', 'turn_data_saver_mode_on'], '5.5 Mbps, rated Fair'],
    ['4g_only', [], '44 Mbps, rated Good'],
    ['3g_only', [], '1.5 Mbps, rated Poor'],
    ['2g_only', ['break_vpn'], '0.01 Mbps, rated Very Poor'],
    ['4g_only', ['turn_data_off'], 'no connection'],
  ])('speed on %s after %j is %s', async (mode, faults, told) => {
    const { call } = await nadia();
    await call('set_network_mode_preference', { mode });
    for (const fault of faults) await call(fault);
    expect(await call('run_speed_test')).toContain(told);
  });

  test('without 5G it falls back to 4G, and an exact half rounds to even', async () => {
    const surroundings = { signal_strength: { '2G': 'fair', '5G': 'none' } };
    const { call } = await nadia(dataWith(({ user }) => Object.assign(user, { surroundings })));
    expect(await call('reboot_device')).toContain('good signal | 4G');
    await call('set_network_mode_preference', { mode: '2g_only' });
    expect(await call('run_speed_test')).toContain('0.12 Mbps');
  });

  test.each([
    ['set_network_mode_preference', { mode: '2g_only' }, false],
    ['set_wifi_calling', { enabled: true, mms_over_wifi: true }, false],
    ['set_wifi_calling', { enabled: true }, true],
    ['remove_app_permission', { app_name: 'messaging', permission: 'Storage' }, false],
    ['break_apn_mms_setting', {}, false],
    ['set_apn_settings', { apn_settings: { mmsc_url: '' } }, true],
  ])('after %s %j, MMS works: %s', async (name, args, works) => {
    const { call, holds } = await nadia();
    await call(name, args);
    expect(await holds('assert_can_send_mms', works)).toBe(true);
  });

  test('an APN reset waits for a restart, and typed settings are converted', async () => {
    const { call, device } = await nadia();
    const fresh = device();
    await call('break_apn_settings');
    await call('reset_apn_settings');
    expect(device().network_connection_status).toBe('no_service');
    await call('reboot_device');
    expect(device()).toEqual(fresh);
    await call('set_apn_settings', { apn_settings: { mms_port: '80', reset_at_reboot: 'true' } });
    expect(device().active_apn_settings).toMatchObject({ mms_port: 80, reset_at_reboot: true });
  });

  test('reseating a SIM leaves its lock', async () => {
    const { call } = await nadia();
    await call('lock_sim_card', { mode: 'pin' });
    await call('unseat_sim_card');
    expect(await call('check_sim_status')).toContain('not detected');
    await call('reseat_sim_card');
    expect(await call('check_sim_status')).toContain('PIN');
  });

  test('a broken VPN stays broken, in its own episode only', async () => {
    const [broken, other] = [await nadia(), await nadia()];
    await broken.call('break_vpn');
    await broken.call('turn_airplane_mode_off');
    expect(broken.device()).toMatchObject({ airplane_mode: false, vpn_connected: false });
    await broken.call('connect_vpn');
    await other.call('connect_vpn');
    expect(broken.device().vpn_details.server_performance).toBe('poor');
    expect(other.device().vpn_details.server_performance).toBe('excellent');
  });
});

describe('bad calls change nothing', () => {
  test.each([
    ['set_network_mode_preference', { mode: '4G_ONLY' }, '4g_only'],
    ['check_app_status', { app_name: 'constructor' }, 'No app'],
    ['grant_app_permission', { app_name: '__proto__', permission: 'sms' }, 'No app'],
    ['grant_app_permission', { app_name: 'maps', permission: 'camera' }, 'storage'],
    ['disconnect_vpn', {}, 'No VPN'],
    ['make_payment', {}, 'no payment request'],
  ])('%s %j is refused without an error', async (name, args, told) => {
    const { call, state } = await nadia();
    const before = state();
    expect(await call(name, args)).toContain(told);
    expect(state()).toBe(before);
  });

  test.each([
    ['get_details_by_id', { id: '' }, 'not an id'],
    ['suspend_line', { ...NADIA, line_id: 'L201', reason: 'Lost' }, 'has no line'],
    ['resume_line', NADIA, 'is Active'],
    ['refuel_data', { ...NADIA, gb_amount: 0 }, 'more than 0'],
    ['refuel_data', { ...NADIA, gb_amount: true }, 'gb_amount'],
    ['refuel_data', { ...NADIA, gb_amount: 1e308 }, 'too large'],
    ['set_network_mode_preference', { mode: 4 }, 'mode'],
    ['set_apn_settings', { apn_settings: null }, '"apn_settings" must be an object'],
    ['set_apn_settings', { apn_settings: { apn: 'x' } }, '"apn_settings.apn" is unknown'],
    ['set_apn_settings', { apn_settings: { apn_name: null } }, 'apn_name'],
    ['set_apn_settings', { apn_settings: { mms_port: '' } }, 'mms_port'],
    ['set_user_location', {}, '"abroad" is missing'],
    ['set_user_location', { abroad: 'yes' }, '"abroad" must be true or false'],
    ['break_vpn', { badly: true }, '"badly" is unknown'],
    ['assert_service_status', { expected_status: 'Connected' }, 'expected_status'],
    ['suspend_line_for_overdue_bill', { ...OVERDUE, customer_id: 'C400' }, 'already has'],
  ])('%s %j is an error', async (name, args, told) => {
    const { fail, state } = await nadia();
    const before = state();
    expect(await fail(name, args)).toContain(told);
    expect(state()).toBe(before);
  });
});
