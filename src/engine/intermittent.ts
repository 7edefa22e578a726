/** Returns a function that starts `tick` running every `ms`, unless it is. It stops when `tick` returns false. */
export function intermittent(ms: number, tick: () => boolean): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setInterval(() => {
      if (tick()) return;
      clearInterval(timer);
      timer = undefined;
    }, ms).unref();
  };
}
