import { Millrace } from '@millrace/sdk';
import { orderHandlers } from '../../processes/order-fulfilment/workers.ts';
import { remoteServices } from './remote-services.ts';

const [url, servicesUrl] = process.argv.slice(2);
if (!url || !servicesUrl) throw new Error("Give the server's address, and then that of the services.");

const worker = new Millrace({ url }).work(orderHandlers(remoteServices(servicesUrl)), {
  concurrency: 8,
  leaseMs: 2000,
});
console.log('Working.');
await worker.done;
