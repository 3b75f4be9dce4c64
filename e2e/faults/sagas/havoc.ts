// Spreads the faults over a workload. They follow its progress, not the clock, so each meets traffic on any machine.
import { draw } from '../seed.ts';
import { WRITES_PER_CUSTOMER } from './customer.ts';
import { faultNamed, type FaultName, type Scene } from './faults.ts';

export interface Blow {
  fault: FaultName;
  from: number;
  ms: number;
  hits: number;
}

const SAGAS_PER_ROUND = 2000;

const choose = <Item>(question: string, items: Item[]) => items[draw(question, items.length)] as Item;

/** In the first round each fault strikes alone. In the later ones, which leave out the slow, half have company. */
function planTurns(faults: FaultName[], sagas: number): FaultName[][] {
  const quick = faults.filter((name) => !faultNamed(name).isSlow);
  const rounds = Array.from({ length: Math.ceil(sagas / SAGAS_PER_ROUND) }, (_, round) => {
    const place = (name: FaultName) => draw(`place ${round} ${name}`, 2 ** 32);
    const order = (round === 0 ? faults : quick).toSorted((one, other) => place(one) - place(other));
    return order.map((name) => {
      const { takes } = faultNamed(name);
      const fitting = quick.filter((other) => !faultNamed(other).takes.some((what) => takes.includes(what)));
      const hasCompany = round > 0 && fitting.length > 0 && draw(`company ${round} ${name}`, 2) === 0;
      return hasCompany ? [name, choose(`companion ${round} ${name}`, fitting)] : [name];
    });
  });
  return rounds.flat();
}

/** Each turn lets a stretch of the sagas begin, and strikes while their customers still have calls to make. */
export async function wreakHavoc(
  scene: Omit<Scene, 'pick'>,
  faults: FaultName[],
  sagas: number,
  onBlow: (blow: Blow) => void,
): Promise<void> {
  const { workload } = scene;
  const turns = planTurns(faults, sagas);
  const stretch = Math.floor(sagas / turns.length);
  if (stretch < 10) throw new Error(`${turns.length} faults need at least ${turns.length * 10} sagas.`);

  for (const [turn, names] of turns.entries()) {
    if (workload.isOver) return;
    const preparing = names.flatMap((name) => faultNamed(name).prepare?.(scene.database) ?? []);
    await Promise.all(preparing);
    workload.allow((turn + 1) * stretch);
    const due = turn * stretch * WRITES_PER_CUSTOMER + 1 + draw(`moment ${turn}`, stretch * (WRITES_PER_CUSTOMER - 1));
    // A customer that was refused makes no more calls, so the moment may never come. The checker will say why.
    if (preparing.length === 0)
      await Promise.race([workload.until(() => workload.acknowledged >= due), workload.drained()]);
    const strike = async (fault: FaultName) => {
      const from = Date.now();
      let picks = 0;
      const pick = <Item>(items: Item[]) => choose(`victim ${turn} ${fault} ${picks++}`, items);
      const hits = await faultNamed(fault).strike({ ...scene, pick });
      onBlow({ fault, from, ms: Date.now() - from, hits });
    };
    await Promise.all(names.map(strike));
  }
}
