import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../../scripts/workspaces.mjs';

const EXAMPLE = join(ROOT, 'processes/order-fulfilment');
const STEP = 'refund-card';

export const modeller = {
  name: 'modeller',
  persona: 'analyst',
  viewport: { width: 1680, height: 860 },

  async prepare(post) {
    const files = readdirSync(EXAMPLE, { recursive: true, encoding: 'utf8' })
      .filter((path) => /\.(?:bpmn|dmn|form|yaml)$/.test(path))
      .map((path) => ({ name: basename(path), content: readFileSync(join(EXAMPLE, path), 'utf8') }));
    const { id } = await post('/projects', { name: 'Orders', files });
    return `/modeller/${id}?element=${STEP}`;
  },

  async pose(page) {
    await page.locator(`.djs-element.selected[data-element-id="${STEP}"]`).waitFor();
    await page.getByRole('button', { name: 'Retries' }).click();
    await page.getByRole('button', { name: 'Show the whole diagram' }).click();
    await page.getByRole('button', { name: 'Show the whole diagram' }).blur();
  },
};
