/** What the pipeline picture asks. None of it changes the workspace or leaves a note. */
import { pipelineRows, type RowsRequest } from "@/lib/autoloader/picture/file-rows";
import { listPipelines, type Moment } from "@/lib/autoloader/picture/open-pipeline";
import { drawPipeline } from "@/lib/autoloader/picture/picture";
import { sourceLine, type LineRequest } from "@/lib/autoloader/picture/source-line";
import type { FileStatus, Picture, PictureRows, PipelineSummary, SourceLine } from "@/lib/autoloader/picture/types";
import type { Context } from "@/lib/session/context";
import { armedCrash, type CrashStep } from "@/lib/streaming/crash-switch";

const quiet = (context: Context): Context => ({ ...context, note() {}, emit() {} });

export const pipelineRequests = {
  listPipelines: async (context: Context): Promise<{ pipelines: PipelineSummary[]; crashStep: CrashStep | null }> => ({
    pipelines: await listPipelines(context),
    crashStep: armedCrash(context.session) ?? null,
  }),

  pipelinePicture: (context: Context, request: Moment & { only?: FileStatus }): Promise<Picture | null> =>
    drawPipeline(quiet(context), request),

  pipelineRows: (context: Context, request: RowsRequest): Promise<PictureRows | null> =>
    pipelineRows(quiet(context), request),

  sourceLine: (context: Context, request: LineRequest): Promise<SourceLine> => sourceLine(quiet(context), request),
};
