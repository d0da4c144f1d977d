// Puts a relay inside a socket, between its stream interface and its I/O.
//
// A stream's implementation takes bytes in `_write` and `_writev`, and gives them with `push`. Those
// are replaced on the one socket. So the driver and its plug-ins keep the very object that they had,
// with its certificate, its timeouts, its events and its back-pressure, and TLS stays underneath.

import type { Duplex } from "node:stream";
import { addon, type Relay } from "./native";

type Callback = (error?: Error | null) => void;

/** A write of the client's that is not finished. A stream has only one at a time. */
interface Write {
  /** What the relay has not taken yet. It takes nothing while a prepared run is under way. */
  rest: Buffer;
  done: Callback;
}

/** The socket's own methods. */
type Methods = Pick<Duplex, "_write" | "_final" | "push">;

const NOTHING = Buffer.alloc(0);

class RelayedSocket {
  private readonly relay: Relay = new (addon().Relay)();
  private write?: Write;
  /** The socket also takes one write at a time, whether it is the client's or the relay's. */
  private isWriting = false;
  /** The callback of an `end()` that is waiting for the relay. */
  private ending?: Callback;
  private endTimer?: NodeJS.Timeout;
  /** One side has closed, so nothing more can be sent. */
  private isOver = false;

  constructor(
    private readonly socket: Duplex,
    private readonly own: Methods,
  ) {}

  fromClient(bytes: Buffer, done: Callback): void {
    this.write = { rest: bytes, done };
    this.advance();
  }

  /** Returns whether the client wants more, as `push` does. */
  fromServer(bytes: Buffer | null): boolean {
    if (bytes === null) {
      this.isOver = true;
      this.advance();
      return this.own.push(null);
    }
    let reply: Buffer;
    try {
      reply = Buffer.allocUnsafe(this.relay.receive(bytes));
      if (reply.length > 0) this.relay.takeForClient(reply);
    } catch (error) {
      this.socket.destroy(error as Error);
      return false;
    }
    this.advance();
    return this.own.push(reply);
  }

  end(done: Callback): void {
    this.ending = done;
    this.advance();
  }

  close(): void {
    this.isOver = true;
    this.relay.close();
    clearTimeout(this.endTimer);
    this.finishWrite(new Error("the connection closed before the query was sent"));
  }

  /** Does the next thing that needs no more from either side. */
  private advance(): void {
    if (this.isWriting || this.socket.destroyed) return;
    if (this.isOver) {
      // The driver reports the end of the connection itself.
      this.finishWrite();
      this.shutDown();
      return;
    }
    let bytes: Buffer;
    try {
      bytes = this.nextForServer();
    } catch (error) {
      this.socket.destroy(error as Error);
      return;
    }
    if (bytes.length > 0) {
      this.isWriting = true;
      this.own._write(bytes, "buffer" as BufferEncoding, this.afterWrite);
    } else if (this.write?.rest.length === 0) {
      this.finishWrite();
    } else if (this.ending) {
      this.windDown();
    }
  }

  private nextForServer(): Buffer {
    const write = this.write;
    if (write && write.rest.length > 0) {
      const taken = this.relay.send(write.rest);
      write.rest = taken === write.rest.length ? NOTHING : write.rest.subarray(taken);
    }
    const length = this.relay.serverLength();
    if (length === 0) return NOTHING;
    const bytes = Buffer.allocUnsafe(length);
    this.relay.takeForServer(bytes);
    return bytes;
  }

  private readonly afterWrite: Callback = (error) => {
    this.isWriting = false;
    if (!error) this.advance();
    else if (this.write) this.finishWrite(error);
    else this.socket.destroy(error);
  };

  private finishWrite(error?: Error): void {
    const write = this.write;
    this.write = undefined;
    write?.done(error);
  }

  /** The socket stays open for as long as the relay may have to send a query in another form. */
  private windDown(): void {
    const delay = this.relay.windDown();
    if (delay === 0) this.shutDown();
    else if (delay !== null) this.endTimer ??= setTimeout(() => this.shutDown(), delay);
  }

  private shutDown(): void {
    const done = this.ending;
    if (!done) return;
    this.ending = undefined;
    this.isOver = true;
    clearTimeout(this.endTimer);
    this.own._final(done);
  }
}

function bytesOf(chunk: Buffer | string, encoding: BufferEncoding): Buffer {
  return typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk;
}

/** The socket's next write must be the start-up packet, which passes unchanged. */
export function insertRelay(socket: Duplex): void {
  const own: Methods = {
    _write: socket._write.bind(socket),
    _final: socket._final?.bind(socket) ?? ((done: Callback) => done()),
    push: socket.push.bind(socket),
  };
  const relayed = new RelayedSocket(socket, own);
  let hasStarted = false;
  socket._write = (chunk, encoding, done) => {
    if (hasStarted) return relayed.fromClient(bytesOf(chunk, encoding), done);
    hasStarted = true;
    own._write(chunk, encoding, done);
  };
  socket._writev = (chunks, done) => {
    const parts = chunks.map(({ chunk, encoding }) => bytesOf(chunk, encoding));
    relayed.fromClient(Buffer.concat(parts), done);
  };
  socket._final = (done) => relayed.end(done);
  socket.push = (chunk) => relayed.fromServer(chunk);
  socket.once("close", () => relayed.close());
}
