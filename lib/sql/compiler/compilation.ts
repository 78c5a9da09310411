import type { ColumnId } from "../analyzer/typed";
import type { Output } from "../analyzer/typed-plan";
import type { QueryContext } from "../source";
import { columnSql, selectSql, settled, type Block } from "./block";

/** The state of compiling one query, and what must be released once it has run. */
export class Compilation {
  /** The table of each volatile common table. */
  readonly sharedTables = new Map<Output, string>();
  /** The table of each running recursion's last level. */
  readonly levels = new Map<ColumnId, string>();
  /** How many correlated subqueries enclose the plan being compiled. Their parts cannot run alone. */
  correlations = 0;
  hasCorrelation = false;
  private readonly releases: (() => void)[] = [];
  private names = 0;

  constructor(readonly context: QueryContext) {}

  freshName = (): string => `v${++this.names}`;

  /** Negative, unlike the analyzer's. */
  newId = (): ColumnId => -++this.names;

  onRelease(release: () => void): void {
    this.releases.push(release);
  }

  release(): void {
    for (const release of this.releases.splice(0)) release();
  }

  /** Runs `sql` now, into a table that lasts as long as the query. */
  store(sql: string): string {
    const { db } = this.context;
    this.context.checkStopped();
    const table = db.freshName("step");
    db.execute(`CREATE TABLE ${table} AS ${sql}`);
    this.onRelease(() => db.drop(table));
    return table;
  }

  stored(block: Block): Block {
    const { from, columns } = settled(block);
    return { from: this.store(selectSql(columns.map(columnSql), from)), columns, depth: 0 };
  }

  /** DuckDB binds nested subqueries recursively, and its stack is small. */
  shallow(block: Block): Block {
    return block.depth > MAX_DEPTH && this.correlations === 0 ? this.stored(block) : block;
  }

  async correlated<T>(isCorrelated: boolean, compile: () => Promise<T>): Promise<T> {
    this.correlations += Number(isCorrelated);
    this.hasCorrelation ||= isCorrelated;
    const result = await compile();
    this.correlations -= Number(isCorrelated);
    return result;
  }
}

const MAX_DEPTH = 60;
