/** A path in the store is the Databricks path without `dbfs:`. */
import { notSupported, sparkError, type SparkError } from "@/lib/common/errors";
import { isWithin, normalizePath } from "@/lib/storage/path";
import { RESERVED_FOLDER } from "./entries";
import { exists } from "./listing";
import { volumeNotFound, type NameContext } from "./names";

export const VOLUMES = "/Volumes";

export const volumeFolder = (name: string[]): string => [VOLUMES, ...name].join("/");

/** The catalog's own files and the managed tables, which no path of a user's may reach. */
export const isReservedPath = (path: string): boolean => isWithin(path, RESERVED_FOLDER);

/** The root, and the folders that stand for catalogs, schemas and volumes. Only SQL makes and removes these. */
export const isFixedFolder = (path: string): boolean =>
  path === "/" || (isWithin(path, VOLUMES) && path.split("/").length <= 5);

export function resolvePath(context: NameContext, text: string): string {
  const [, scheme = "dbfs", rest = text] = /^([a-z][a-z\d+.-]*):(\/.*)$/is.exec(text) ?? [];
  if (text === "") {
    throw sparkError("INVALID_EMPTY_LOCATION", "Can not create a Path from an empty string.", {
      exception: "IllegalArgumentException",
      sqlState: "42K05",
    });
  }
  const path = normalizePath(rest);
  const isVolumePath = isWithin(path, VOLUMES);
  const isWorkspacePath = isWithin(path, "/Workspace");
  if (scheme.toLowerCase() !== "dbfs" && !(scheme === "file" && (isVolumePath || isWorkspacePath))) {
    throw notSupported(`${scheme}: paths`, "Upload the files to a volume and use a path under /Volumes.");
  }
  if (isVolumePath) return volumePath(context, path);
  if (isWithin(path, "/databricks-datasets")) {
    throw notSupported("/databricks-datasets", "Upload the files to a volume and use a path under /Volumes.");
  }
  if (isReservedPath(path)) {
    throw sparkError(
      "INVALID_PARAMETER_VALUE.LOCATION_OVERLAP",
      `Input path url '${text}' overlaps with managed storage. Use a managed table by its name.`,
      { sqlState: "22023" },
    );
  }
  if (context.session.compute === "serverless" && !isWorkspacePath) throw dbfsDisabled(context, path);
  return path;
}

function volumePath(context: NameContext, path: string): string {
  const parts = path.split("/").slice(2);
  const name = parts.slice(0, 3).map((part) => part.toLowerCase());
  if (name.length === 3 && !exists(context.files, "volumes", name)) throw volumeNotFound(context, name);
  return volumeFolder([...name, ...parts.slice(3)]);
}

function dbfsDisabled(context: NameContext, path: string): SparkError {
  const text = /^\/volumes?\//i.test(path)
    ? "A volume's path begins `/Volumes/`, with a capital V and a final s."
    : `Serverless compute has no DBFS root, so \`${path}\` is out of reach. Run \`CREATE VOLUME files\` and use a path ` +
      "under `/Volumes/workspace/default/files`, or switch this notebook to classic compute.";
  context.note({ id: "dbfs-disabled", text });
  return sparkError("DBFS_DISABLED", `Public DBFS root is disabled. Access is denied on path: ${path}`, {
    exception: "UnsupportedOperationException",
    sqlState: "56038",
  });
}
