import { engineWith } from '@millrace/testing/node';
import { expect, it, vi } from 'vitest';
import { createFakeServices } from './fake-services.ts';
import { recoveryHandlers } from './workers.ts';

const SHIPMENT = { shipmentId: 's-1', missedAt: '2030-01-01T00:00:00Z' };

async function prepare() {
  const services = createFakeServices();
  const askModel = vi.spyOn(services, 'askModel');
  const engine = await engineWith([new URL('shipment-recovery.bpmn', import.meta.url)]);
  await engine.work(recoveryHandlers(services));
  return { engine, services, askModel };
}

it.each(['How about Tuesday 3?', '2029-12-31T09:00:00Z', '2030-13-01T09:00:00Z', ''])(
  'asks the model three times, and then a dispatcher, if it answers "%s"',
  async (answer) => {
    const { engine, askModel } = await prepare();
    askModel.mockResolvedValue(answer);
    const shipment = await engine.start('shipment-recovery', SHIPMENT);
    await engine.advance('1m');
    shipment.expect({ incidents: ['propose-appointment'], completed: { 'ask-carrier': 0 } });

    const variables = { appointment: '2030-01-04T09:00:00Z' };
    await shipment.resolve('propose-appointment', { action: 'complete', variables });

    shipment.expect({ active: ['await-carrier'], variables });
    expect(askModel).toHaveBeenCalledTimes(3);
  },
);

it('parks a shipment that has no time, without calling the model', async () => {
  const { engine, askModel } = await prepare();
  const shipment = await engine.start('shipment-recovery', { shipmentId: 's-1' });

  expect(shipment.incidents).toMatchObject([{ message: expect.stringContaining('needs a shipmentId and a missedAt') }]);
  expect(askModel).not.toHaveBeenCalled();
});

it('opens a case if another shipment took the slot overnight', async () => {
  const { engine, services } = await prepare();
  const shipment = await engine.start('shipment-recovery', SHIPMENT);
  await services.reserveSlot({ shipmentId: 's-2', appointment: shipment.variables.appointment }, 'another-key');
  await engine.publish({ name: 'carrier-answered', correlationKey: 's-1', variables: { accepted: true } });
  await shipment.complete('approve-appointment', { approved: true });

  shipment.expect({ status: 'completed', completed: { 'slot-taken': 1, 'open-case': 1, 'tell-consignee': 0 } });
});
