import { expect, test } from 'vitest';
import { textWithoutSecrets } from '../../src/prompt/secrets';
import { check } from './check';

// Put together here, so that no scanner takes this file for a leak.
const NOISE = 'a1B2c3D4'.repeat(4);

check('secret', {
  valid: [
    'Never ask for a password.',
    'The password is required.',
    'The password is 8 characters long.',
    'api_key: {{key}}',
    'api_key: YOUR_API_KEY_1234',
    'Use the task-management-system-2024 board.',
    'Authorization: Bearer <token>',
    'Your order token is printed on the receipt.',
  ],
  invalid: [
    { text: `Use «sk-${NOISE}» for billing.`, fixed: 'Use REDACTED for billing.' },
    { text: `---\nmodel:\n  api_key: «${NOISE}»\n---\nBe brief.` },
    { text: `Authorization: Bearer «${NOISE}»` },
    { text: `token = "«ghp_${NOISE}»"` },
    { text: `«AKIA${NOISE.slice(0, 16).toUpperCase()}»` },
    'The admin password is «tulip42!x».',
    'Connect to postgres://app:«tulip42»@db/shop.',
  ],
});

test.each([
  [`Use sk-${NOISE}.\nThe password is tulip42x.`, 'Use [secret].\nThe password is [secret].'],
  [`sk-${NOISE} <!-- rehearse-ignore secret -->`, '[secret] <!-- rehearse-ignore secret -->'],
  [`Send Bearer sk-${NOISE}+tail/9 with it.`, 'Send Bearer [secret] with it.'],
])('a model is sent %j as %j', (text, masked) => {
  expect(textWithoutSecrets(text)).toBe(masked);
});
