import type { Page } from 'playwright-core';

const SEARCH_MS = 10_000;
/** Until then, a light bulb may be that of the cursor's last place. */
const FIX_LOOKUP_MS = 600;

/** The parts of VS Code's window that the tests click and read. */
export function workbench(page: Page) {
  const quickInput = page.locator('.quick-input-box input');
  const row = (label: string) =>
    page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
  const choose = (label: string) => row(label).click();
  const search = async (title: string) => {
    // While the panel has the focus, it would get the key.
    await page.locator('.statusbar').click({ position: { x: 600, y: 8 } });
    await page.keyboard.press('F1');
    await quickInput.fill(`>${title}`);
    await row(title).waitFor({ timeout: SEARCH_MS });
  };
  const command = async (title: string) => {
    // A palette that opened before the extension was registered never lists its commands.
    const again = () => page.keyboard.press('Escape').then(() => search(title));
    await search(title).catch(again).catch(again);
    await choose(title);
  };
  return {
    panel: page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    notifications: page.locator('.notifications-toasts'),
    lens: (title: string | RegExp) => page.locator('.codelens-decoration a', { hasText: title }),
    openFile: (name: string) => page.getByRole('treeitem', { name }).first().dblclick(),
    choose,
    /** Types into the input box once it asks `question`. */
    async answer(question: string, text: string) {
      await page.locator('.quick-input-message', { hasText: question }).waitFor();
      await quickInput.fill(text);
      await quickInput.press('Enter');
    },
    command,
    /** VS Code looks for fixes whenever the cursor moves, which cancels a request that comes before it has. */
    async openQuickFixes() {
      await page.waitForTimeout(FIX_LOOKUP_MS);
      await page
        .locator(
          '.monaco-editor.focused [class*="lightbulb"], .monaco-editor.focused [class*="light-bulb"]',
        )
        .filter({ visible: true })
        .first()
        .waitFor();
      await page.keyboard.press('Control+.');
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), command('Developer: Reload Window')]);
    },
  };
}
