import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { EventStream } from "../../src/subscriptions/stream.ts";
import { stopClock } from "../support/clock.ts";

/** More than the system takes from a socket that nobody reads. */
const HALF = Buffer.alloc(64 * 1024 * 1024, " ");

const server = createServer();
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close());

/** A stream whose client reads nothing until it is told to. */
async function stalled() {
  const client = connect(server.address().port, "127.0.0.1").on("error", () => {});
  client.write("GET / HTTP/1.1\r\nhost: localhost\r\n\r\n");
  const [, outgoing] = await once(server, "request");
  const stream = new EventStream(outgoing);
  onTestFinished(() => {
    stream.cut();
    client.destroy();
  });
  return {
    stream,
    client,
    isCut: () => outgoing.destroyed,
    send: (body) => new Promise((resolve) => stream.send(body, "", resolve)),
  };
}

it("lets streams have 128 MiB unsent, counts a shared event once, and cuts the oldest for one byte more", async () => {
  const streams = [await stalled(), await stalled(), await stalled(), await stalled()];
  const [shared, other, byte] = [[HALF], [HALF], [Buffer.from("1")]];
  for (const [n, body] of [shared, shared, other].entries()) streams[n].send(body);
  expect(streams.map(({ isCut }) => isCut())).toEqual([false, false, false, false]);
  streams[3].send(byte);
  expect(streams.map(({ isCut }) => isCut())).toEqual([true, true, false, false]);
});

it("no longer counts an event that its client has taken", async () => {
  const [slow, reading] = [await stalled(), await stalled()];
  slow.send([HALF]);
  reading.client.resume();
  for (let n = 0; n < 2; n++) await reading.send([HALF]);
  expect([slow.isCut(), reading.isCut()]).toEqual([false, false]);
});

it("cuts a stream that has taken nothing for over 60 s", async () => {
  stopClock();
  const { stream, send, isCut } = await stalled();
  send([HALF]);
  const cutAfter = (ms) => {
    stream.tend(Date.now() + ms);
    return isCut();
  };
  expect([60_000, 60_001].map(cutAfter)).toEqual([false, true]);
});
