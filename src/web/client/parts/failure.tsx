import type { VNode } from "preact";
import { hasCode } from "../api.ts";

export function Failure({ error }: { error: Error | undefined }): VNode | null {
  if (!error) return null;
  const signedOut = hasCode(error, "UNAUTHENTICATED");
  return (
    <p class="notice error" role="alert">
      {signedOut ? (
        <>
          Your session has ended.{" "}
          <a href="/sign-in" target="_blank" rel="noopener">
            Sign in again
          </a>{" "}
          in a new tab, then try once more here.
        </>
      ) : (
        error.message
      )}
    </p>
  );
}
