import type { BrowserContext } from '@playwright/test';

/** Chromium logs every refusal as an error, but refusals by the API are part of what the screens do. */
const REFUSAL = /^Failed to load resource: the server responded with a status of 4\d\d .*\/v1\//;

/** Collects what should never happen in a page. */
export class Faults {
  private readonly seen: string[] = [];
  private readonly allowed = [REFUSAL];

  constructor(private readonly origin: string) {}

  async watch(context: BrowserContext): Promise<void> {
    context.on('weberror', (error) => this.seen.push(`Uncaught: ${error.error().stack}`));
    context.on('console', (message) => {
      if (message.type() === 'error') this.seen.push(`${message.text()} ${message.location().url}`);
    });
    context.on('dialog', (dialog) => {
      this.seen.push(`A script opened a dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on('request', (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol.startsWith('http') && origin !== this.origin) this.seen.push(`A call to ${request.url()}`);
    });
    // A violation that a script catches, such as a probe for `eval`, is not logged otherwise.
    await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
      console.error('Against the content security policy: ' + event.violatedDirective + ' ' + event.blockedURI))`);
  }

  allow(pattern: RegExp): void {
    this.allowed.push(pattern);
  }

  get unexpected(): string[] {
    return this.seen.filter((fault) => !this.allowed.some((pattern) => pattern.test(fault)));
  }
}
