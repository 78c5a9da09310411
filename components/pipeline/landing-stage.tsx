import { Ban, Check, FolderInput, Hourglass, PencilLine, Sparkle, Table2, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { FILE_STATUSES, type FileStatus, type Picture, type PictureFile } from "@/lib/autoloader/picture/types";
import { countOf } from "@/lib/common/text";
import { ItemList } from "./item-list";
import rows from "./item-list.module.css";
import styles from "./landing.module.css";
import { Stage } from "./stage";
import { fileStatusText } from "./wording";

const ICONS: Record<FileStatus, LucideIcon> = {
  loaded: Check,
  loading: Hourglass,
  new: Sparkle,
  changed: PencilLine,
  skipped: Ban,
};

interface LandingStageProps {
  picture: Picture;
  only?: FileStatus;
  chosen?: string;
  onFilter(status: FileStatus | undefined): void;
  onChoose(file: PictureFile): void;
}

export function LandingStage({ picture, only, chosen, onFilter, onChoose }: LandingStageProps): ReactNode {
  const { isTable, paths, counts, files } = picture.landing;
  const place = paths.join(", ");
  if (isTable)
    return (
      <Stage icon={Table2} title="Source table" place={place} hint="Each version that appends rows is new input." />
    );

  const statuses = FILE_STATUSES.filter((status) => counts[status] > 0 || status === only);
  const total = statuses.reduce((sum, status) => sum + counts[status], 0);
  const unlisted = (only ? counts[only] : total) - files.length;
  const hint = unlisted > 0 ? `And ${countOf(unlisted, "older file")}.` : undefined;
  return (
    <Stage
      icon={FolderInput}
      title="Landing folder"
      place={place}
      summary={countOf(total, "file")}
      hint={total === 0 ? "No file has landed yet." : hint}
    >
      {statuses.length > 0 && (
        <div className={styles.tally}>
          <div className={styles.bar} aria-hidden>
            {statuses.map((status) => (
              <span key={status} data-status={status} style={{ flexGrow: counts[status] }} />
            ))}
          </div>
          <div role="group" aria-label="Show only" className={styles.filters}>
            {statuses.map((status) => (
              <button
                key={status}
                type="button"
                data-status={status}
                aria-pressed={status === only}
                onClick={() => onFilter(status === only ? undefined : status)}
              >
                {counts[status].toLocaleString("en-US")} {status}
              </button>
            ))}
          </div>
        </div>
      )}
      <ItemList
        label="Files"
        items={files}
        visibleRows={4}
        keyOf={({ path }) => path}
        marked={chosen ? files.findIndex(({ path }) => path === chosen) : -1}
        onChoose={onChoose}
      >
        {(file) => <FileRow file={file} picture={picture} />}
      </ItemList>
    </Stage>
  );
}

function FileRow({ file, picture }: { file: PictureFile; picture: Picture }): ReactNode {
  const Icon = ICONS[file.status];
  return (
    <>
      <span className={styles.mark} data-status={file.status}>
        <Icon size={11} strokeWidth={2.75} aria-hidden />
      </span>
      <code className={rows.name} title={file.name} data-gone={file.isGone || undefined}>
        <bdi>{file.name}</bdi>
      </code>{" "}
      <span className={styles.status} data-status={file.status} title={file.detail?.replaceAll("`", "")}>
        {fileStatusText(file, picture)}
      </span>
    </>
  );
}
