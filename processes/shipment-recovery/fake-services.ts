import type { Reservation, Services, Slot } from './services.ts';

const HOUR_MS = 3_600_000;

/** Something that a service really did, as its own books would show it. */
export interface Effect {
  what: 'proposed' | 'asked' | 'reserved' | 'told' | 'opened';
  appointment: string;
}

/** Services that live in memory. `onEffect` hears of each thing that they do. */
export function createFakeServices(onEffect: (effect: Effect) => void = () => undefined): Services {
  const usedKeys = new Set<string>();
  const reservations = new Map<string, Reservation>();
  const takenSlots = new Set<string>();
  let proposals = 0;

  const oncePerKey =
    (what: Effect['what']) =>
    async ({ appointment }: Slot, key: string): Promise<void> => {
      if (!usedKeys.has(key)) onEffect({ what, appointment });
      usedKeys.add(key);
    };

  return {
    // As with a real model, asking again gets another answer: here, an hour later each time.
    async askModel(prompt) {
      const { missedAt } = JSON.parse(prompt.slice(prompt.indexOf('{'))) as { missedAt: string };
      const appointment = new Date(Date.parse(missedAt) + (48 + proposals++) * HOUR_MS).toISOString();
      onEffect({ what: 'proposed', appointment });
      return appointment;
    },
    askCarrier: oncePerKey('asked'),
    async reserveSlot({ appointment }, key) {
      const first = reservations.get(key);
      if (first) return first;
      if (takenSlots.has(appointment)) return { taken: `The slot at ${appointment} is taken.` };
      const reservation = { reservationId: `slot-${key.slice(0, 10)}` };
      reservations.set(key, reservation);
      takenSlots.add(appointment);
      onEffect({ what: 'reserved', appointment });
      return reservation;
    },
    findReservation: async (key) => reservations.get(key),
    tellConsignee: oncePerKey('told'),
    openCase: oncePerKey('opened'),
  };
}
