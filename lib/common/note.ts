/** A short explanation under a cell: the cause of a likely mistake, and its fix. */
export interface Note {
  /** Names the kind of mistake, such as `checkpoint-deleted`. A cell shows each kind once. */
  id: string;
  /** Plain text, in which `backquotes` mark code. */
  text: string;
}
