import type { Millrace, SavedView } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { Failure } from '../failure.ts';
import { jsonOption } from '../options.ts';
import { columns, printData, type OutputOptions } from '../output.ts';

export async function findView(millrace: Millrace, name: string): Promise<SavedView> {
  const view = (await millrace.listViews()).items.find((one) => one.name === name);
  if (!view) throw new Failure(`This key has no saved view "${name}". \`millrace views\` lists those that it has.`);
  return view;
}

async function list(options: OutputOptions): Promise<void> {
  printData(await connect().listViews(), options, ({ items }) =>
    items.length === 0
      ? 'This key has no saved view. Add one with `millrace views save`.'
      : columns([['NAME', 'ORDER', 'FILTER'], ...items.map(({ name, order, filter }) => [name, order, filter])]),
  );
}

async function save(name: string, options: OutputOptions & { filter: string; oldest?: boolean }): Promise<void> {
  const view = await connect().saveView({ name, filter: options.filter, order: options.oldest ? 'oldest' : 'newest' });
  printData(view, options, () => `Saved the view "${view.name}". Give its name to \`millrace list --view\`.`);
}

async function remove(name: string, options: OutputOptions): Promise<void> {
  const millrace = connect();
  const view = await findView(millrace, name);
  await millrace.removeView(name);
  printData(view, options, () => `Removed the view "${name}".`);
}

export function addViews(program: Command): void {
  const views = program.command('views').description("list, save and remove this key's saved searches");
  views.command('list', { isDefault: true }).description('list them').addOption(jsonOption()).action(list);
  views
    .command('save')
    .description('save a search, in place of any with this name')
    .argument('<name>')
    .requiredOption('--filter <filter>', `what it finds, as in "workflowType = 'order' AND parked"`)
    .option('--oldest', 'oldest first')
    .addOption(jsonOption())
    .action(save);
  views.command('remove').description('remove one').argument('<name>').addOption(jsonOption()).action(remove);
}
