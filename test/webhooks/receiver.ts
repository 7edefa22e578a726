import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type Received = { url: string; headers: Record<string, string>; body: string; json; at: number };

/** A loopback server that keeps what it is sent, and ends with the process. `answer` can be replaced. */
export async function startReceiver(
  answer = (response: ServerResponse, _request: Received): unknown => response.end(),
) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { url, headers } = request;
    const received = { url, headers, body, json: JSON.parse(body), at: Date.now() } as Received;
    receiver.requests.push(received);
    receiver.answer(response, received);
  });
  server.unref().on("connection", (socket) => {
    socket.unref();
    receiver.connections++;
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const receiver = {
    port,
    url: `http://127.0.0.1:${port}`,
    requests: [] as Received[],
    connections: 0,
    answer,
  };
  return receiver;
}
