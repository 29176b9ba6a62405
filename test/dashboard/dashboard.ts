// One repository, server and signed-in browser page for a whole file of tests.
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startServer } from '../interfaces/http/server.ts';
import { launchBrowser, openPage } from './browser.ts';

/** A test that provokes a console error takes it out of `problems`; any other fails the test. */
export function useDashboard(makeRepo, serveArgs = []) {
  const ui = {
    async visit(address) {
      await ui.page.goto(`${ui.server.url}/#/${address}`);
      await ui.settled();
    },
    /** Waits two frames at a time, so that what a loaded part goes on to load has begun. */
    settled: () =>
      ui.page.evaluate(async () => {
        do await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        while (!document.querySelector('.shell') || document.querySelector('.loading, .reloading'));
      }),
    region: (name) => ui.page.getByRole('region', { name, exact: true }),
    press: (name, within = ui.page) => within.getByRole('button', { name, exact: true }).click(),
    sees: (text, within = ui.page.locator('main')) => within.getByText(text).first().waitFor(),
    returnToWindow: () => ui.page.evaluate(() => dispatchEvent(new Event('focus'))),
    /** An operation as an agent calls it, which must succeed. */
    async call(name, input) {
      const { status, json } = await ui.server.api(name, input);
      expect(status, JSON.stringify(json)).toBe(200);
      return json;
    },
  };
  beforeAll(async () => {
    ui.repo = makeRepo();
    [ui.browser, ui.server] = await Promise.all([launchBrowser(), startServer(ui.repo.root, serveArgs)]);
    Object.assign(ui, await openPage(ui.browser, ui.server.url));
    await ui.page.goto(await ui.server.link());
    await ui.page.locator('.shell').waitFor();
  });
  afterEach(() => expect(ui.problems.splice(0)).toEqual([]));
  afterAll(() => Promise.all([ui.browser?.close(), ui.server?.stop()]));
  return ui;
}

export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
