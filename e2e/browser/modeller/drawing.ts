/**
 * Draws by mouse and keyboard, as a person does.
 *
 *     const drawing = await Drawing.on(page);
 *     const review = await drawing.append('StartEvent_1', 'User task', 'Review');   // its id: `review`
 *     await drawing.append(review, 'Timer boundary event', 'Too late');
 */
import type { Locator, Page } from '@playwright/test';
import { expect } from '../support/index.ts';

export class Drawing {
  readonly page: Page;
  readonly canvas: Locator;

  private constructor(page: Page) {
    this.page = page;
    this.canvas = page.getByRole('application', { name: 'Diagram editor' });
  }

  /** Once the editor shows a diagram. */
  static async on(page: Page): Promise<Drawing> {
    await expect(page.getByRole('button', { name: 'Undo', exact: true })).toBeVisible();
    return new Drawing(page);
  }

  /** A shape or a flow. */
  element(id: string): Locator {
    return this.canvas.locator(`.djs-element[data-element-id="${id}"]`);
  }

  get selected(): Locator {
    return this.canvas.locator('.djs-element.selected');
  }

  async selectedId(): Promise<string> {
    await expect(this.selected).toHaveCount(1);
    return (await this.selected.getAttribute('data-element-id')) ?? '';
  }

  /** By the search, which also finds a flow, and brings into view what is not. */
  async select(id: string): Promise<void> {
    await this.canvas.focus();
    if ((await this.selected.count()) === 1 && (await this.selectedId()) === id) return;
    await this.page.keyboard.press('ControlOrMeta+f');
    await this.page.getByLabel('Search in diagram').pressSequentially(id);
    await this.page.locator(`.djs-search-result[data-result-id="${id}"]`).click();
    await expect(this.element(id)).toHaveClass(/\bselected\b/);
    await this.canvas.focus();
  }

  /** A click beside all elements, which selects the process. */
  async selectNothing(): Promise<void> {
    await this.canvas.click({ position: { x: 4, y: 4 } });
    await expect(this.selected).toHaveCount(0);
  }

  /** `type` is an entry of the menu, such as `Service task` or `Timer boundary event`. Returns the new element's id. */
  async append(from: string, type: string, name?: string): Promise<string> {
    await this.choose(from, 'a', type);
    await expect(this.element(from)).not.toHaveClass(/\bselected\b/);
    return this.finishName(name);
  }

  /** Puts an element that is connected to nothing at a point of the canvas. Returns its id. */
  async create(type: string, position: { x: number; y: number }, name?: string): Promise<string> {
    await this.canvas.hover({ position, force: true });
    await this.canvas.press('n');
    await this.pick(type);
    await this.canvas.hover({ position: { x: position.x + 10, y: position.y }, force: true });
    await this.canvas.click({ position, force: true });
    return this.finishName(name);
  }

  async replace(id: string, type: string): Promise<void> {
    await this.choose(id, 'r', type);
    await this.finishName(undefined);
  }

  /** `to` is the target's name, or its id if it has none. Returns the flow's id. */
  async connect(from: string, to: string): Promise<string> {
    await this.choose(from, 't', to);
    return this.selectedId();
  }

  /** Returns the element's id, which follows the first name that a new element gets. */
  async rename(id: string, name: string): Promise<string> {
    await this.select(id);
    return this.finishName(name);
  }

  async remove(id: string): Promise<void> {
    await this.select(id);
    await this.page.keyboard.press('Delete');
    await expect(this.element(id)).toHaveCount(0);
  }

  showTab(name: 'Properties' | 'Problems' | 'Variables' | 'Comments'): Promise<void> {
    return this.page.getByRole('complementary', { name: 'Details' }).getByRole('tab', { name }).click();
  }

  /** The open file's entries in the tab Problems. */
  problems(code?: string): Locator {
    return this.page
      .getByRole('list', { name: 'Problems in this file' })
      .locator(code ? `[data-code=${code}]` : 'button');
  }

  private async choose(id: string, key: string, entry: string): Promise<void> {
    await this.select(id);
    await this.page.keyboard.press(key);
    await this.pick(entry);
  }

  private async pick(entry: string): Promise<void> {
    const menu = this.page.locator('.djs-popup');
    await expect(menu).toBeVisible();
    // Rare entries show only when they are searched for.
    const search = menu.getByRole('combobox');
    if ((await search.count()) > 0) await search.fill(entry).then(() => search.press('Shift'));
    await menu.getByText(entry, { exact: true }).first().click();
    await expect(menu).toHaveCount(0);
  }

  /** bpmn-js asks for a new task's name by itself, but not for an event's. */
  private async finishName(name: string | undefined): Promise<string> {
    const box = this.page.locator('.djs-direct-editing-content');
    if (name !== undefined) {
      if ((await box.count()) === 0) await this.canvas.press('e');
      await box.press('ControlOrMeta+a');
      await this.page.keyboard.insertText(name);
    }
    if ((await box.count()) > 0) await box.press('Enter');
    await expect(box).toHaveCount(0);
    return this.selectedId();
  }
}
