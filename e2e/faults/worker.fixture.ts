import { Millrace } from '@millrace/sdk';
import { orderHandlers } from '../../processes/order-fulfilment/workers.ts';
import { recoveryHandlers } from '../../processes/shipment-recovery/workers.ts';
import { remoteServices } from './remote-services.ts';

const [example, url, servicesUrl] = process.argv.slice(2);
if (!url || !servicesUrl) throw new Error("Give the example's name, the server's address, and that of the services.");

const millrace = new Millrace({ url });
const options = { concurrency: 8, leaseMs: 2000 };
const worker =
  example === 'shipment-recovery'
    ? millrace.work(recoveryHandlers(remoteServices(servicesUrl)), options)
    : millrace.work(orderHandlers(remoteServices(servicesUrl)), options);
console.log('Working.');
await worker.done;
