/**
 * An analyst with a project, open on one of its files.
 *
 *     const { page, saved } = await openProject(site, exampleFiles('expense-approval'), { file: 'expense-claim.form' });
 *     await page.getByLabel('Label').fill('Amount');
 *     await expect.poll(() => saved('expense-claim.form')).toContain('Amount');
 */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { BrowserContextOptions, Locator, Page } from '@playwright/test';
import type { Person } from '../../support/people.ts';
import { expect, type Site } from '../support/index.ts';

/** Contents by name. */
export type Files = Record<string, string>;

export interface OpenProject {
  page: Page;
  analyst: Person;
  projectId: string;
  /** A file's address within the site. */
  pathOf(this: void, name: string): string;
  /** What the server has of a file now. */
  saved(this: void, name: string): Promise<string | undefined>;
}

interface Options {
  /** Defaults to the first diagram, or else the first file. */
  file?: string;
  /** Such as `?element=review&mode=try`. */
  search?: string;
  /** Defaults to a new person, `analyst`. */
  analyst?: Person;
  browser?: BrowserContextOptions;
}

/** The diagrams, decisions, forms and scenarios of a folder in `processes/`. */
export function exampleFiles(name: string): Files {
  const folder = fileURLToPath(new URL(`../../../processes/${name}`, import.meta.url));
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /\.(?:bpmn|dmn|form|yaml)$/.test(path),
  );
  return Object.fromEntries(paths.sort().map((path) => [basename(path), readFileSync(join(folder, path), 'utf8')]));
}

export const saveState = (page: Page): Locator => page.getByRole('status', { name: 'Save state' });

/** Makes the editors hand over what they hold back, and waits until the server has it. */
export async function saveNow(page: Page): Promise<void> {
  await page.keyboard.press('ControlOrMeta+s');
  await expect(saveState(page)).toHaveText('Saved');
}

export const openFile = (page: Page, name: string): Promise<void> =>
  page.getByRole('navigation', { name: 'Files' }).getByRole('link', { name, exact: true }).click();

export async function openProject(site: Site, files: Files, options: Options = {}): Promise<OpenProject> {
  const analyst = options.analyst ?? (await site.person('analyst', { roles: ['analyst'], name: 'Analyst' }));
  const names = Object.keys(files);
  const body = { name: 'Project', files: Object.entries(files).map(([name, content]) => ({ name, content })) };
  const { id, files: created } = await analyst.call('createProject', { body });
  const pathOf = (name: string): string => `/modeller/${id}/${created.find((file) => file.name === name)?.id}`;
  const saved = async (name: string): Promise<string | undefined> =>
    (await analyst.call('getProject', { id })).files.find((file) => file.name === name)?.content;
  const first = options.file ?? names.find((name) => name.endsWith('.bpmn')) ?? names[0];
  const page = await site.open(
    analyst,
    (first ? pathOf(first) : `/modeller/${id}`) + (options.search ?? ''),
    options.browser,
  );
  await expect(saveState(page)).toHaveText('Saved');
  return { page, analyst, projectId: id, pathOf, saved };
}
