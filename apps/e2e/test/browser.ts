import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findBrowser } from '@hostkeel/programs';
import { eventually } from '@hostkeel/testing';
import { chromium } from 'playwright-core';
import { bundle } from './lab.js';

/** Chromium calls home unless it is told not to. */
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export const VIEWPORT = { width: 1280, height: 760 };

/** A browser for the enclosing `describe`. Each test fails if a page has erred or asked another origin for anything. */
export function useBrowser() {
  let browser;
  const servers = [];
  const faults = [];
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findBrowser(), args: OFFLINE });
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    await Promise.all(servers.map(({ stop }) => stop()));
  });

  /** Runs "hostkeel ui". `stop` interrupts it, and gives its exit status. */
  async function serve(kubeconfig, ...args) {
    const child = spawn(process.execPath, [bundle('cli'), 'ui', '--kubeconfig', kubeconfig, ...args]);
    const exit = once(child, 'exit').then(([status]) => status);
    const server = { stop: () => (child.kill('SIGINT'), exit) };
    servers.push(server);
    const failure = text(child.stderr).then((message) => Promise.reject(new Error(message)));
    const [line] = await Promise.race([once(child.stdout, 'data'), failure]);
    return { ...server, url: new URL(String(line)) };
  }

  async function open(url) {
    const page = await browser.newPage({ viewport: VIEWPORT, locale: 'en-GB' });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`a script showed ${dialog.message()}`));
    page.on(
      'console',
      (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()),
    );
    page.on('request', (request) => request.url().startsWith(`${url.origin}/`) || faults.push(request.url()));
    await page.goto(url.href);
    return page;
  }

  return { serve, open };
}

export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const tab = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

/** Waits until one of the elements has this text in it, with each run of white space as one space. */
export function shows(locator, words, timeoutMs = 60_000) {
  const wanted = typeof words === 'string' ? expect.stringContaining(words) : expect.stringMatching(words);
  return eventually(async () => {
    const texts = await locator.filter({ visible: true }).allTextContents();
    expect(texts.map((each) => each.replace(/\s+/g, ' '))).toContainEqual(wanted);
  }, timeoutMs);
}

/** With HOSTKEEL_SCREENSHOTS, saves the view in that directory: light, dark and narrow. */
export async function photograph(page, name) {
  const directory = process.env.HOSTKEEL_SCREENSHOTS;
  if (!directory) return;
  const size = page.viewportSize();
  for (const [suffix, colorScheme, width] of [
    ['-dark', 'dark', size.width],
    ['-narrow', 'light', 420],
    ['', 'light', size.width],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ ...size, width });
    await page.screenshot({ path: join(directory, `${name}${suffix}.png`) });
  }
}
