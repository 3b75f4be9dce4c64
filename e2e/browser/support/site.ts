import { randomBytes } from 'node:crypto';
import type { Millrace } from '@millrace/sdk';
import { expect, type Browser, type BrowserContext, type BrowserContextOptions, type Page } from '@playwright/test';
import { People, type Person, type Traits } from '../../support/people.ts';
import type { TestServer } from '../../support/server.ts';
import { Faults } from './faults.ts';

export const PHONE: BrowserContextOptions = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

/** If it ever became an element, the test would fail by the failed load or the dialog. */
export const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';

/** One namespace of a server, and the browsers that are open on it. */
export class Site {
  /** With an administrator's key. */
  readonly client: Millrace;
  readonly people: People;
  readonly namespace: string;
  private readonly origin: string;
  private readonly browser: Browser;
  private readonly faults: Faults;
  private readonly contexts: BrowserContext[] = [];

  private constructor(server: TestServer, browser: Browser, namespace: string) {
    this.client = server.client({ namespace });
    this.people = new People({ url: server.url, apiKey: server.apiKey, namespace });
    this.namespace = namespace;
    this.origin = server.url;
    this.browser = browser;
    this.faults = new Faults(server.url);
  }

  /** In a new namespace, unless one is named. */
  static async create(server: TestServer, browser: Browser, namespace?: string): Promise<Site> {
    const site = new Site(server, browser, namespace ?? `test-${randomBytes(4).toString('hex')}`);
    if (!namespace) await site.people.admin.call('createNamespace', { body: { name: site.namespace } });
    return site;
  }

  url(path: string): string {
    return `${this.origin}${this.namespace === 'default' ? '' : `/n/${this.namespace}`}${path}`;
  }

  person(username: string, traits?: Traits): Promise<Person> {
    return this.people.add(username, traits);
  }

  /** A browser of its own, in which that person, if any, is signed in. */
  async open(person: Person | undefined, path: string, options?: BrowserContextOptions): Promise<Page> {
    const context = await this.browser.newContext(options);
    this.contexts.push(context);
    await this.faults.watch(context);
    if (person) await context.addCookies([person.browserCookie]);
    const page = await context.newPage();
    await page.goto(this.url(path));
    return page;
  }

  /** For errors that the test causes on purpose, as by cutting a connection. */
  allowErrors(pattern: RegExp): void {
    this.faults.allow(pattern);
  }

  /** Fails if a page did what none should. */
  async close(): Promise<void> {
    const { unexpected } = this.faults;
    await Promise.all(this.contexts.map((context) => context.close()));
    expect(unexpected, 'errors in the browser').toEqual([]);
  }
}
