import type { JsonObject } from '@millrace/feel';

export const formOf = (...components: JsonObject[]): JsonObject => ({ id: 'form', type: 'default', components });

export const field = (type: string, key: string, more: JsonObject = {}): JsonObject => ({ type, key, ...more });

export const list = (path: string, components: JsonObject[], more: JsonObject = {}): JsonObject => ({
  type: 'dynamiclist',
  path,
  components,
  ...more,
});

export const text = (template: string): JsonObject => ({ type: 'text', text: template });

export const choices = (...values: (string | number | boolean)[]): JsonObject => ({
  values: values.map((value) => ({ label: String(value), value })),
});

export const REQUIRED: JsonObject = { validate: { required: true } };

export const hiddenIf = (hide: string): JsonObject => ({ conditional: { hide } });
