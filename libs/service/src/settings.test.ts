import * as z from 'zod';
import { address, describeSettings, json, milliseconds, readSettings, serviceSettings } from './settings.js';

const schema = serviceSettings.extend({
  peerAddress: address.describe('Where the peer is.'),
  settleMs: milliseconds.default(5).describe('How long to wait.'),
  names: json(z.array(z.string())).default([]).describe('A JSON list.'),
});

it('reads settings from the environment, taking an empty value for none', () => {
  const env = { HOSTKEEL_PEER_ADDRESS: '[::1]:80', HOSTKEEL_SETTLE_MS: '', HOSTKEEL_NAMES: '["a"]' };
  expect(readSettings(schema, env)).toMatchObject({
    peerAddress: '[::1]:80',
    settleMs: 5,
    names: ['a'],
    logLevel: 'info',
  });
});

it('names every bad setting at once, and quotes no value', () => {
  const env = {
    HOSTKEEL_HEALTH_ADDRESS: 'host:99999',
    HOSTKEEL_SETTLE_MS: 's3cret',
    HOSTKEEL_NAMES: '[s3cret',
  };
  let message;
  try {
    readSettings(schema, env);
  } catch (error) {
    message = error.message;
  }
  expect(message.split('\n')).toEqual([
    expect.stringMatching(/^HOSTKEEL_HEALTH_ADDRESS is not valid: expected host:port/),
    'HOSTKEEL_PEER_ADDRESS is not set. Where the peer is.',
    expect.stringMatching(/^HOSTKEEL_SETTLE_MS is not valid: .*How long to wait\.$/),
    'HOSTKEEL_NAMES is not valid: expected JSON. A JSON list.',
  ]);
  expect(message).not.toContain('s3cret');
});

it('describes the settings for --help', () => {
  expect(describeSettings(schema)).toContain('HOSTKEEL_PEER_ADDRESS (required)\n      Where the peer is.');
  expect(describeSettings(schema)).toContain('HOSTKEEL_SETTLE_MS (default 5)');
});
