import { engineWith } from '@millrace/testing/node';
import { expect, it, vi } from 'vitest';
import { tripHandlers } from './workers.ts';

const supplier = (reference, price) => ({
  book: vi.fn(async () => ({ reference, price })),
  cancel: vi.fn(async () => {}),
});

async function prepare() {
  const services = {
    flights: supplier('F1', 180),
    hotels: supplier('H1', 320),
    charge: vi.fn(async () => ({ chargeId: 'c-1' })),
    notify: vi.fn(async () => {}),
  };
  const engine = await engineWith([new URL('trip-booking.bpmn', import.meta.url)]);
  await engine.work(tripHandlers(services));
  return { engine, services, book: () => engine.start('trip-booking', { traveller: 't-4', destination: 'Lisbon' }) };
}

it('tries a charge that timed out again, under the same key', async () => {
  const { engine, services, book } = await prepare();
  services.charge.mockRejectedValueOnce(new Error('Timed out'));
  const trip = await book();
  await engine.advance('1s');

  trip.expect({ status: 'completed', completed: { 'trip-booked': 1 } });
  const [first, second] = services.charge.mock.calls;
  expect(second).toEqual(['t-4', 500, first[2]]);
});

it('cancels both bookings if the card is declined', async () => {
  const { services, book } = await prepare();
  services.charge.mockResolvedValue({ refused: 'The card was declined.' });
  const trip = await book();

  expect(trip.outcome).toBe('compensated');
  expect(services.hotels.cancel).toHaveBeenCalledExactlyOnceWith('H1', expect.any(String));
  expect(services.flights.cancel).toHaveBeenCalledExactlyOnceWith('F1', expect.any(String));
  expect(services.notify.mock.calls[0][1]).toBe('Your trip could not be booked. The card was declined.');
});
