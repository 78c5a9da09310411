/** For work that is started ahead. If its caller fails or stops before it waits, a failure here is of no interest. */
export function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}
