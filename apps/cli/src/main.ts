import { Command } from 'commander';

await new Command('millrace').description('An open BPMN process engine on PostgreSQL').parseAsync();
