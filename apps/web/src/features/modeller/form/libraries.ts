/** As much of form-js's editor as is used here. Its own types leave the services untyped. */
import type { CommandStack } from '../editing/editor-bar.tsx';

export interface Field {
  id: string;
  type: string;
  key?: string;
  path?: string;
  label?: string;
  components?: Field[];
  layout?: { row?: string };
  _parent?: string;
}

interface Row {
  id: string;
}

export interface SettingsGroup {
  id: string;
  shouldOpen?: boolean;
}

export interface Services {
  propertiesPanel: {
    registerProvider(provider: { getGroups(): (groups: SettingsGroup[]) => SettingsGroup[] }, priority: number): void;
  };
  commandStack: CommandStack;
  formFieldRegistry: { get(id: string | undefined): Field | undefined; getAll(): Field[] };
  formLayouter: { nextRowId(): string; getRowForField(field: Field): Row | undefined };
  selection: { get(): Field | null; set(field: Field): void };
  modeling: {
    addFormField(settings: object, parent: Field, index: number): Field;
    removeFormField(field: Field, parent: Field, index: number): void;
    moveFormField(field: Field, from: Field, to: Field, index: number, newIndex: number, row?: Row, newRow?: Row): void;
  };
}

export interface FormJsEditor {
  get<Name extends keyof Services>(name: Name): Services[Name];
  on(event: string, listener: () => void): void;
  importSchema(schema: unknown): Promise<unknown>;
  saveSchema(): { id: string; schemaVersion: number };
  destroy(): void;
}
