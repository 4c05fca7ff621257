import { StarfoldError } from "../error.ts";

/** The scope of a session, a stream or a call. Cancelling it rejects its pending tasks at once. */
export class CancellationScope {
  #cancellation: { reason: unknown } | undefined;
  readonly #pendingRejects = new Set<(reason: unknown) => void>();

  get isCancelled(): boolean {
    return this.#cancellation !== undefined;
  }

  /** Starts `task` and settles with it, unless the scope is cancelled first. */
  run<T>(task: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#cancellation) return reject(this.#cancellation.reason);
      const promise = task();
      this.#pendingRejects.add(reject);
      promise.then(resolve, reject).finally(() => this.#pendingRejects.delete(reject));
    });
  }

  /** Only the first `reason` is used. */
  cancel(reason: unknown): void {
    this.#cancellation ??= { reason };
    for (const reject of this.#pendingRejects) reject(reason);
    this.#pendingRejects.clear();
  }
}

/** Runs `task` in a scope that `signal` cancels. */
export async function runCancellable<T>(
  signal: AbortSignal | undefined,
  task: (scope: CancellationScope) => Promise<T>,
) {
  const scope = new CancellationScope();
  const cancel = () =>
    scope.cancel(
      new StarfoldError("cancelled", "The call was cancelled.", { cause: signal?.reason }),
    );
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return await scope.run(() => task(scope));
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
