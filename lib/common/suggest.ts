import { distance } from "fastest-levenshtein";

/** `candidates` from most to least like `name`, ignoring case. */
export function rankBySimilarity(name: string, candidates: Iterable<string>): string[] {
  return [...candidates]
    .map((candidate) => ({ candidate, edits: editsBetween(name, candidate) }))
    .sort((a, b) => a.edits - b.edits)
    .map(({ candidate }) => candidate);
}

/** The candidate that `name` is probably a misspelling of. */
export function nearMiss(name: string, candidates: Iterable<string>): string | undefined {
  const [best] = rankBySimilarity(name, candidates);
  const allowed = Math.min(3, Math.max(1, Math.floor(name.length / 3)));
  return best !== undefined && editsBetween(name, best) <= allowed ? best : undefined;
}

const editsBetween = (a: string, b: string): number => distance(a.toLowerCase(), b.toLowerCase());
