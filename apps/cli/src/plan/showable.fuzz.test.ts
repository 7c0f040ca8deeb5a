import { finishes, fuzzText, LONG } from '@hostkeel/testing/fuzz';
import { showableLog } from '../ui/data/log-text.js';
import { showValue } from './showable.js';

const samples = [
  'https://a:b@c proxy="a:b@c" Authorization: Bearer abcdefghijklmnopq systemd.set_credential=a:b',
  '$6$salt$abcdefghijklmnopq grub.pbkdf2.a {SSHA}abcdefghi --password a -u a:b\r\ntoken="a"',
  'registry.configs.a.auth] "auth\\": 1\n auth:\n  token: a\n-----BEGIN RSA PRIVATE KEY-----\na',
];

it('masks any setting and any log, and leaves no control character', () => {
  fuzzText(samples, (text) => expect(/\p{Cc}/u.test(showValue(text))).toBe(false));
  fuzzText(samples, (text) => expect(/(?![\t\n])\p{Cc}/u.test(showableLog(text))).toBe(false));
});

it('gets through a log of carriage returns', () => {
  expect(finishes(() => showableLog(`${'\r'.repeat(LONG)}a`)).trim()).toBe('a');
});
