// The page's end of a worker. One that takes too long is ended.

/** @typedef {typeof import("./worker.js").requests} Requests */

const PATIENCE = { load: 30, other: 8 }; // seconds

export class Player {
  constructor() {
    this.worker = new Worker("worker.js", { type: "module" });
    /** @type {Promise<unknown>} */
    this.last = Promise.resolve();
    /** @type {(reason: Error) => void} */
    this.reject = () => {};
    this.ended = false;
  }

  /**
   * Requests are answered in turn.
   * @template {keyof Requests} Name
   * @param {Name} request
   * @param {Parameters<Requests[Name]>[0]} given
   * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
   */
  ask(request, given) {
    let timer = 0;
    const send = () =>
      new Promise((resolve, reject) => {
        this.reject = reject;
        this.worker.onmessage = ({ data }) => ("problem" in data ? reject(new Error(data.problem)) : resolve(data.answer));
        this.worker.onerror = () => reject(new Error("This browser cannot run the page's worker."));
        this.worker.postMessage({ request, given });
        timer = setTimeout(() => this.end(), this.ended ? 0 : 1000 * (request === "load" ? PATIENCE.load : PATIENCE.other));
      });
    const answer = this.last.then(send, send).finally(() => clearTimeout(timer));
    this.last = answer;
    return answer;
  }

  end() {
    this.ended = true;
    this.worker.terminate();
    this.reject(new Error("The scene is too large to play here. Make it smaller, or run it with the wick command."));
  }
}
