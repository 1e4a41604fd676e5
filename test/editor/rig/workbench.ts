import type { Page } from 'playwright-core';

/** The parts of VS Code's window that the tests click and read. */
export function workbench(page: Page) {
  const quickInput = page.locator('.quick-input-box input');
  const choose = (label: string) =>
    page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  return {
    panel: page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    notifications: page.locator('.notifications-toasts'),
    lens: (title: string) => page.locator('.codelens-decoration a', { hasText: title }),
    openFile: (name: string) => page.getByRole('treeitem', { name }).first().dblclick(),
    choose,
    /** Types into the input box once it asks `question`. */
    async answer(question: string, text: string) {
      await page.locator('.quick-input-message', { hasText: question }).waitFor();
      await quickInput.fill(text);
      await quickInput.press('Enter');
    },
    async command(title: string) {
      // While the panel has the focus, it would get the key.
      await page.locator('.statusbar').click({ position: { x: 600, y: 8 } });
      await page.keyboard.press('F1');
      await quickInput.fill(`>${title}`);
      await choose(title);
    },
  };
}
