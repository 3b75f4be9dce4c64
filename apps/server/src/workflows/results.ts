import type { ResponseOf, Workflow } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { workflowName, type Namespace } from '../access/namespace.ts';
import { unknownWorkflow } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { MAX_PAGE_BYTES } from '../http/paging.ts';
import { Limits } from '../limits.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { readWait } from '../time/durations.ts';
import type { Closing } from '../write-path/commits.ts';
import { Closings } from './closings.ts';
import { WorkflowReader, type Reading, type Wanted } from './workflow-reader.ts';
import { viewIfWhole } from './workflow-view.ts';

/** The safety net for a hint from another node that was lost. */
const LOOK_AGAIN_MS = 5000;

const ASK_AGAIN = { status: 204 } as const;

const isRunning = (reading: Reading): boolean => reading !== undefined && !reading.view;

/** What a commit of this node has just told of a run that was found running, so that it need not be read again. */
function afterClosing(reading: Reading, closing: Closing | undefined): Reading {
  if (!reading || !closing?.state || closing.key !== reading.key) return reading;
  return { key: reading.key, view: viewIfWhole(reading.key, closing.state) };
}

/** Holds requests until a workflow closes. */
@Injectable()
export class Results {
  constructor(
    private readonly reader: WorkflowReader,
    private readonly closings: Closings,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly shutdown: Shutdown,
  ) {}

  /** Nothing if it is still running. */
  async ofOne({ namespace, id, query, hangUp }: Call<'getWorkflow'>, waitMs: number): Promise<Workflow | undefined> {
    const { executionId } = query;
    const [reading] = await this.untilOneCloses(namespace, [{ workflowId: id, executionId }], waitMs, hangUp());
    if (!reading) throw unknownWorkflow(id, executionId);
    return reading.view?.workflow;
  }

  async ofMany({ namespace, body, hangUp }: Call<'awaitWorkflows'>): Promise<ResponseOf<'awaitWorkflows'>> {
    const wanted = body.workflowIds.map((workflowId) => ({ workflowId }));
    const readings = await this.untilOneCloses(
      namespace,
      wanted,
      readWait(body.wait, this.clock.now(), this.limits),
      hangUp(),
    );
    let bytes = 0;
    const results = body.workflowIds.map((workflowId, index) => {
      const reading = readings[index];
      if (!reading) return unknownWorkflow(workflowId).document;
      if (!reading.view || bytes > MAX_PAGE_BYTES) return ASK_AGAIN;
      bytes += reading.view.bytes;
      return { status: 200, workflow: reading.view.workflow } as const;
    });
    return { results };
  }

  private async untilOneCloses(
    namespace: Namespace,
    wanted: Wanted[],
    waitMs: number,
    gone: AbortSignal,
  ): Promise<Reading[]> {
    const deadline = performance.now() + waitMs;
    const isOver = (): boolean => performance.now() >= deadline || gone.aborted || this.shutdown.signal.aborted;
    const names = wanted.map(({ workflowId }) => workflowName(namespace.id, workflowId));
    // Watching begins before reading, so that no close falls between the two.
    const watch = this.closings.watch(names, gone);
    try {
      for (;;) {
        const read = await this.reader.readClosed(namespace, wanted);
        if (isOver() || !read.every(isRunning)) return read;
        const news = await watch.next(Math.min(LOOK_AGAIN_MS, Math.ceil(deadline - performance.now())));
        const told = names.map((name, index) => afterClosing(read[index], news.get(name)));
        if (isOver() || !told.every(isRunning)) return told;
      }
    } finally {
      watch.stop();
    }
  }
}
