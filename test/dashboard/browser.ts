// A real browser, and pages that record whatever they report as an error.
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The one that is named, else Chromium on the PATH, else an installed Chrome. */
export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CODELORE_TEST_BROWSER || onPath.find(existsSync);
  // Chrome looks its system folders up from the home, which the tests have moved. Its profile is temporary anyway.
  const { homedir } = userInfo();
  const env = { ...process.env, ...(process.platform !== 'linux' && { HOME: homedir, USERPROFILE: homedir }) };
  const where = executablePath ? { executablePath } : { channel: 'chrome' };
  return chromium.launch({ ...where, env, args: ['--disable-gpu', '--disable-quic'] }).catch((cause) => {
    const advice = 'Install Chromium or Chrome, or set CODELORE_TEST_BROWSER to the program.';
    throw new Error(`The dashboard's test could not start a browser. ${advice}`, { cause });
  });
}

/** `problems` collects console errors, exceptions, dialogs and requests to any other origin. */
export async function openPage(browser, origin) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const problems = [];
  page.setDefaultTimeout(30_000);
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (request) => new URL(request.url()).origin === origin || problems.push(request.url()));
  page.on('dialog', (dialog) => {
    problems.push(`A script ran: ${dialog.message()}`);
    return dialog.dismiss();
  });
  return { page, problems };
}
