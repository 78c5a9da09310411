/**
 * Cases that the lab does not print as Spark does, each with its reason. They still run,
 * and one that starts to pass fails until it leaves this list.
 */
export const KNOWN_DIFFERENCES: Record<string, string> = {};
