/** Every request that Python or the page can make. The protocol's types are those of the handlers. */
import { catalogRequests } from "./requests/catalog";
import { dataframeRequests } from "./requests/dataframe";
import { editorRequests } from "./requests/editor";
import { fileRequests } from "./requests/files";
import { pipelineRequests } from "./requests/pipelines";
import { sessionRequests } from "./requests/session";
import { settingRequests } from "./requests/settings";
import { streamRequests } from "./requests/streams";
import { workspaceRequests } from "./requests/workspace";

export const REQUESTS = {
  ...catalogRequests,
  ...dataframeRequests,
  ...editorRequests,
  ...fileRequests,
  ...pipelineRequests,
  ...sessionRequests,
  ...settingRequests,
  ...streamRequests,
  ...workspaceRequests,
};

type Requests = typeof REQUESTS;

export type EngineMethod = keyof Requests;
export type EngineResult<Method extends EngineMethod> = Awaited<ReturnType<Requests[Method]>>;
export type EngineParams<Method extends EngineMethod> =
  Parameters<Requests[Method]> extends [unknown, infer Params] ? Params : Record<string, never>;
