import type { Variables } from '@millrace/api';
import { readDmn, type Decision, type DecisionEvaluation } from '@millrace/dmn';
import type { XmlElement } from '@millrace/xml';
import { useMemo, useState } from 'react';
import { useFiles, useSample } from '../../workspace/index.ts';
import { rootOf } from '../reading/places.ts';
import { inputsOf, type TrialInput } from './inputs.ts';
import { valueAt } from './sample.ts';

export interface Trial {
  decisions: Decision[];
  decision: Decision | undefined;
  choose: (id: string) => void;
  inputs: TrialInput[];
  sample: Variables;
  setSample: (sample: Variables) => void;
  /** Absent until there is something to go by. */
  evaluation: DecisionEvaluation | undefined;
  hasTable: (id: string) => boolean;
}

/** Runs a decision of the file on its sample. It is the one that is open, unless another has been chosen since. */
export function useTrial(fileId: string, root: XmlElement | undefined, openId: string | undefined): Trial {
  const files = useFiles();
  const importable = root?.child('import') ? files : undefined;
  const decisions = useMemo(() => {
    const others = (importable ?? []).filter(({ id, kind }) => kind === 'dmn' && id !== fileId);
    const siblings = others.flatMap(({ content }) => rootOf(content) ?? []);
    return root ? readDmn(root, siblings).decisions.filter(({ kind }) => kind === 'decision') : [];
  }, [root, fileId, importable]);
  const [chosen, setChosen] = useState<{ id: string; openId: string | undefined }>();
  const required = useMemo(() => {
    const references = [...(root?.descendants(({ name }) => name !== 'decisionTable') ?? [])];
    return new Set(references.filter(({ name }) => name === 'requiredDecision').map((each) => each.attribute('href')));
  }, [root]);
  const wanted = chosen && chosen.openId === openId ? chosen.id : openId;
  const decision =
    decisions.find(({ id }) => id === wanted) ?? decisions.find(({ id }) => !required.has(`#${id}`)) ?? decisions[0];
  const inputs = useMemo(() => (root && decision ? inputsOf(root, decision.id) : []), [root, decision]);
  const [sample, setSample] = useSample(`decision:${fileId}`);

  const evaluation = useMemo(() => {
    if (inputs.length > 0 && inputs.every(({ path }) => valueAt(sample, path) === undefined)) return undefined;
    // What was entered for an input that has gone would otherwise count unseen.
    const variable = (name: string): Variables[string] | undefined =>
      inputs.some(({ path }) => path[0] === name) ? valueAt(sample, [name]) : undefined;
    return decision?.evaluate({ variable, now: Date.now() });
  }, [decision, inputs, sample]);

  const hasTable = (id: string): boolean =>
    !!root?.children.find((each) => each.attribute('id') === id)?.child('decisionTable');
  return {
    decisions,
    decision,
    choose: (id) => setChosen({ id, openId }),
    inputs,
    sample,
    setSample,
    evaluation,
    hasTable,
  };
}
