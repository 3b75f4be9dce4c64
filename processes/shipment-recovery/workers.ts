import { BpmnError, JobFailure, type JobHandlers, type StatusResult } from '@millrace/sdk';
import type { Services, Shipment, Slot } from './services.ts';

const INSTRUCTION = 'This shipment missed its delivery. Answer with a new appointment, as an RFC 3339 time alone.';
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** NaN for anything that is not a time. */
const timeOf = (text: unknown): number => (typeof text === 'string' && RFC_3339.test(text) ? Date.parse(text) : NaN);

const slotOf = ({ shipmentId, appointment }: Slot): Slot => ({ shipmentId, appointment });

/** Trying again would not mend a shipment, so it parks at once, before the model is paid for. */
function checkShipment({ shipmentId, missedAt }: Partial<Shipment>): void {
  if (typeof shipmentId === 'string' && shipmentId !== '' && !Number.isNaN(timeOf(missedAt))) return;
  const message =
    'A shipment needs a shipmentId and a missedAt, as in {"shipmentId":"s-1","missedAt":"2030-01-01T09:00:00Z"}. Set them and retry.';
  throw new JobFailure(message, { errorType: 'InvalidShipment', retryable: false });
}

/** The `appointment` is there from the model's proposal onwards. */
export function recoveryHandlers(services: Services): JobHandlers<Shipment & Slot> {
  return {
    // The history keeps the result, so the carrier, the dispatcher and the booking all get this one answer.
    'propose-appointment': async ({ variables: { shipmentId, missedAt } }) => {
      checkShipment({ shipmentId, missedAt });
      const answer = await services.askModel(`${INSTRUCTION}\n${JSON.stringify({ shipmentId, missedAt })}`);
      const appointment = answer.trim();
      if (timeOf(appointment) > timeOf(missedAt)) return { appointment };
      const message = `The model gave no time after ${missedAt}. Retry, or complete the step with an appointment. It said: ${answer}`;
      throw new JobFailure(message, { errorType: 'UnusableProposal' });
    },

    'ask-carrier': ({ variables, operationKey }) => services.askCarrier(slotOf(variables), operationKey),

    'reserve-slot': async ({ variables, operationKey }) => {
      const reservation = await services.reserveSlot(slotOf(variables), operationKey);
      if ('taken' in reservation) throw new BpmnError('SlotTaken', { message: reservation.taken });
      return reservation;
    },

    // The status job of 'reserve-slot', whose key it has.
    'find-reservation': async ({ operationKey }): Promise<StatusResult> => {
      const reservation = await services.findReservation(operationKey);
      return reservation ? { effect: 'applied', result: reservation } : { effect: 'absent' };
    },

    'tell-consignee': ({ variables, operationKey }) => services.tellConsignee(slotOf(variables), operationKey),

    'open-case': ({ variables, operationKey }) => services.openCase(slotOf(variables), operationKey),
  };
}
